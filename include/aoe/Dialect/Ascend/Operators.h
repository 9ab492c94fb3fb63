// Questions that passes and targets ask about any operator.

#ifndef AOE_DIALECT_ASCEND_OPERATORS_H
#define AOE_DIALECT_ASCEND_OPERATORS_H

#include "aoe/Dialect/Ascend/Ascend.h"

namespace aoe::ascend {

/// The domain of opaque operators that come from CANN's graph engine.
constexpr llvm::StringLiteral geDomain = "ge";

/// The domain of the ONNX nodes for CANN's fused operators.
constexpr llvm::StringLiteral npuDomain = "npu";

/// Whether `op` is one of the fused operators that rewrites can emit.
bool isFusedOperator(mlir::Operation *op);

/// Whether `op` is the standard ONNX operator `type`, carried opaquely.
bool isOpaque(mlir::Operation *op, llvm::StringRef type);

/// What users call the operator, such as "MatMul" or "ReduceMean".
std::string getOperatorName(mlir::Operation *op);

std::string getReduceName(ReduceKind kind);

bool isUnary(mlir::Operation *op, std::initializer_list<UnaryKind> kinds);
bool isBinary(mlir::Operation *op, std::initializer_list<BinaryKind> kinds);

/// Whether `axis` is known to be the last one of `value`.
bool isLastAxis(int64_t axis, mlir::Value value);

/// Whether each result element depends on one element of each operand.
bool isElementwise(mlir::Operation *op);

/// Whether `op` sums products, as a MatMul or a convolution does.
bool isProduct(mlir::Operation *op);

/// Whether `op` gives its first operand another shape and moves no element.
bool isView(mlir::Operation *op);

/// Whether the types differ in their elements at most.
bool haveOneShape(mlir::Value lhs, mlir::Value rhs);

/// Whether all operands and results have static shapes.
bool hasStaticShapes(mlir::Operation *op);

/// Whether a size that `op` leaves unknown follows from its inputs' values,
/// rather than from a rule that we do not know.
bool hasDataDependentShape(mlir::Operation *op);

inline mlir::TensorType typeOf(mlir::Value value) {
  return mlir::cast<mlir::TensorType>(value.getType());
}

/// `value` must be ranked.
inline llvm::ArrayRef<int64_t> shapeOf(mlir::Value value) {
  return typeOf(value).getShape();
}

inline mlir::Type getUnknownElement(mlir::MLIRContext *context) {
  return ForeignType::get(context, "unknown");
}

/// As in "128x768xf16".
std::string formatType(mlir::TensorType type);

} // namespace aoe::ascend

#endif // AOE_DIALECT_ASCEND_OPERATORS_H
