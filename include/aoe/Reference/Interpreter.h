// The plain interpreter: the oracle for compiled kernels, and the constant
// folder. It favours obviousness over speed, and sums in double precision.

#ifndef AOE_REFERENCE_INTERPRETER_H
#define AOE_REFERENCE_INTERPRETER_H

#include "aoe/Reference/Tensor.h"

namespace aoe {

using Tensors = llvm::SmallVector<Tensor, 2>;

/// The results of one op, which may be a constant, a weight or a subgraph. A
/// result may share its elements with an operand. Errors name the node.
Expected<Tensors> evaluate(mlir::Operation *op,
                           llvm::ArrayRef<Tensor> operands);

/// The values that the block's terminator returns.
Expected<Tensors> evaluate(mlir::Block &block,
                           llvm::ArrayRef<Tensor> arguments);

/// The elementwise functions, on one floating-point element.
double applyUnary(ascend::UnaryKind kind, double x, double alpha = 0,
                  double beta = 0);
double applyBinary(ascend::BinaryKind kind, double x, double y);

} // namespace aoe

#endif // AOE_REFERENCE_INTERPRETER_H
