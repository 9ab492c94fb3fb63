// Runs a graph as a device would in fp16, to find the nodes that need fp32.

#ifndef AOE_REFERENCE_HALFPRECISION_H
#define AOE_REFERENCE_HALFPRECISION_H

#include "aoe/Reference/Interpreter.h"

namespace aoe {

/// Rounds the fp32 operands and results of each operator that has no
/// `ascend.fp32` to fp16. Sums within an operator stay in fp32.
Expected<Tensors> runInHalfPrecision(ascend::Graph graph,
                                     llvm::ArrayRef<Tensor> inputs);

struct HalfHazard {
  mlir::Operation *op;
  bool overflows;
  /// The magnitude that fp16 cannot hold, or else the error as a share of the
  /// result's magnitude.
  double size;
};

struct HalfVerdict {
  std::vector<HalfHazard> hazards;
  /// The outputs' largest error as a share of their magnitude, as the graph was
  /// and with the operators that are now marked.
  double errorBefore = 0, errorAfter = 0;
  int64_t keptOperators = 0;
};

/// The largest error that counts as the usual cost of fp16.
constexpr double halfTolerance = 0.02;

/// Finds the hazards of `graph`. If they spoil its outputs, marks operators
/// with `ascend.keep_dtype`, provided that this restores the outputs or at
/// least halves their error.
Expected<HalfVerdict> protectFromHalfPrecision(ascend::Graph graph,
                                               llvm::ArrayRef<Tensor> inputs);

} // namespace aoe

#endif // AOE_REFERENCE_HALFPRECISION_H
