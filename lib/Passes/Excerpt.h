#ifndef AOE_LIB_PASSES_EXCERPT_H
#define AOE_LIB_PASSES_EXCERPT_H

#include "aoe/Dialect/Ascend/ShapeAnalysis.h"

#include "llvm/ADT/MapVector.h"

namespace aoe {

using Replacements = llvm::MapVector<mlir::Value, mlir::Value>;

/// A copy of some operators as a graph of their own, to price or to run.
struct Excerpt {
  mlir::OwningOpRef<ascend::Graph> graph;
  /// The value of the source for which each argument stands.
  llvm::SmallVector<mlir::Value> inputs;
};

enum class AbsentWeights : uint8_t { Stay, BecomeInputs };

/// Copies `ops`, which are in one block and have no regions, with the types
/// that `sizes` gives them and with the stored values that they read. Each
/// value of `replacements` is read in place of its key.
Excerpt cutOut(llvm::ArrayRef<mlir::Operation *> ops, mlir::ValueRange outputs,
               ascend::ShapeAnalysis &sizes, AbsentWeights absentWeights,
               const Replacements &replacements = {});

/// Whether the files exist from which the stored `value` is computed.
bool hasElements(mlir::Value value);

} // namespace aoe

#endif // AOE_LIB_PASSES_EXCERPT_H
