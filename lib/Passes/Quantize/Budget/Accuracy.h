// Measures what a choice of int8 layers does to the model's outputs.

#ifndef AOE_LIB_PASSES_QUANTIZE_BUDGET_ACCURACY_H
#define AOE_LIB_PASSES_QUANTIZE_BUDGET_ACCURACY_H

#include "../Candidate.h"

namespace aoe::quantize {

using Choice = llvm::SmallVector<Candidate *>;

struct MeasuredError {
  double error = 0;
  /// The standard error of `error`, from the spread between parts of the data.
  double spread = 0;
};

/// Compares the outputs with those of the float graph, on some of the data.
class OutputJudge {
public:
  static Expected<OutputJudge> create(ascend::Graph graph, const Runner &runner,
                                      CalibrationData &data,
                                      std::vector<size_t> parts, Metric metric);

  /// The error of the output that suffers most.
  Expected<MeasuredError> measure(const Choice &choice) const;

  /// For top-1, the number of answers in the output that has fewest.
  int64_t countAnswers() const;

private:
  ascend::Graph graph;
  const Runner *runner = nullptr;
  CalibrationData *data = nullptr;
  std::vector<size_t> parts;
  Metric metric = Metric::Cosine;
  std::vector<Tensors> expected;
};

/// Sets each layer's `outputError`, by running the rest of the graph after it.
/// It compares the scores before a last Softmax, Sigmoid or ArgMax.
Error measureEachAlone(ascend::Graph graph, const Runner &runner,
                       CalibrationData &data, llvm::ArrayRef<size_t> parts,
                       const Choice &layers);

/// The score that the user's command prints for the fake-quant model.
Expected<double> runEvaluator(ascend::Graph graph, const Choice &choice,
                              const Target &target,
                              const QuantizeOptions &options);

} // namespace aoe::quantize

#endif // AOE_LIB_PASSES_QUANTIZE_BUDGET_ACCURACY_H
