// Chooses the int8 layers: those that pay, as far as the budget allows.

#ifndef AOE_LIB_PASSES_QUANTIZE_BUDGET_SELECTION_H
#define AOE_LIB_PASSES_QUANTIZE_BUDGET_SELECTION_H

#include "Accuracy.h"

namespace aoe::quantize {

Choice listChosen(Candidates candidates);

/// Predicts each layer's saving. With `dropsSlower`, it leaves in float the
/// layers that save nothing.
Error priceLayers(Candidates candidates, Int8Prices &prices, bool dropsSlower);

/// Which parts of the data serve which purpose.
struct DataSplit {
  static DataSplit choose(const CalibrationData &data,
                          const Settings &settings);

  std::vector<size_t> calibration;
  /// It is empty if the user's command judges, or nothing can be spared.
  std::vector<size_t> heldOut;
};

struct SelectionContext {
  ascend::Graph graph;
  Candidates candidates;
  llvm::ArrayRef<mlir::Type> types;
  Target &target;
  const Settings &settings;
  CalibrationData &data;
  const DataSplit &split;
  /// Prices the graph as it was before smoothing.
  Int8Prices &prices;
  Outcome &outcome;
};

/// Measures the error of the chosen layers, and returns some to float if it is
/// over the budget.
Error meetBudget(const SelectionContext &context);

} // namespace aoe::quantize

#endif // AOE_LIB_PASSES_QUANTIZE_BUDGET_SELECTION_H
