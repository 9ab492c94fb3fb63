// The rules, by subject. docs/rewrites.md has their conditions in words.

#ifndef AOE_LIB_PASSES_REWRITE_RULES_RULES_H
#define AOE_LIB_PASSES_REWRITE_RULES_RULES_H

#include "aoe/Passes/Rewrite/Rewriter.h"

namespace aoe::rewrite {

using Rules = std::vector<Rule>;

Rules listShapeRules();
Rules listElementwiseRules();
Rules listTransposeRules();
Rules listSlicingRules();
Rules listAiCpuRules();
Rules listNarrowingRules();
Rules listConvolutionRules();
Rules listAttentionRules();
Rules listMatMulRules();
Rules listFusionRules();

inline int64_t rankOf(mlir::Value value) {
  return ascend::typeOf(value).getRank();
}

inline mlir::Type elementOf(mlir::Value value) {
  return ascend::typeOf(value).getElementType();
}

/// `axis` of `value`, counted from the front.
inline int64_t axisOf(mlir::Value value, int64_t axis) {
  return int64_t(ascend::positiveAxis(axis, rankOf(value)));
}

/// The operands of a binary op in both orders, or in its own where they do not
/// commute.
llvm::SmallVector<std::pair<mlir::Value, mlir::Value>, 2>
listOrders(ascend::BinaryOp op);

/// A value and the stored number that multiplies it.
struct Scaled {
  mlir::Value value;
  double factor;
};

/// Absent unless `op`, which may be null, is a Mul or a Div by one number.
std::optional<Scaled> readScaled(mlir::Operation *op, Draft &draft);

/// `x * scale + shift`, with an entry for each channel.
struct Affine {
  std::vector<double> scale, shift;
};

/// Absent unless the statistics are stored.
std::optional<Affine> readBatchNorm(ascend::BatchNormOp op, Draft &draft);

/// A list of the type of `like` that broadcasts along its `axis`.
mlir::Value alongAxis(llvm::ArrayRef<double> values, mlir::Value like,
                      int64_t axis, Draft &draft);

/// Restates `ops`, which are in order, on other tensors. `enter` converts an
/// operand from outside, `convert` builds one op, and `leave` converts a result
/// back for its users outside.
bool convertRegion(
    llvm::ArrayRef<mlir::Operation *> ops, Draft &draft,
    llvm::function_ref<mlir::Value(mlir::OpOperand &)> enter,
    llvm::function_ref<mlir::Value(mlir::Operation *,
                                   llvm::ArrayRef<mlir::Value>)>
        convert,
    llvm::function_ref<mlir::Value(mlir::Value converted, mlir::Value old)>
        leave);

/// `seed` and the plain ops of one result that it reaches, through ops that
/// `belongs`, in order.
llvm::SmallVector<mlir::Operation *>
growRegion(mlir::Operation *seed,
           llvm::function_ref<bool(mlir::Operation *)> belongs);

/// What `size` lacks of a multiple of the cube's side or, with `fillsLines`, of
/// the 256 bytes in which a 910B loads 16-bit rows without converting them.
int64_t countMissing(int64_t size, bool fillsLines,
                     const Conditions &conditions);

/// Why CANN's fused operator cannot be used, or nothing.
std::string findObstacle(const Conditions &conditions,
                         llvm::StringRef firstVersion, mlir::Value input);

/// A node of CANN's own domain. Null operands are absent inputs.
mlir::Value addCustomNode(llvm::StringRef type,
                          llvm::ArrayRef<mlir::Value> operands,
                          llvm::ArrayRef<mlir::NamedAttribute> attributes,
                          Draft &draft);

} // namespace aoe::rewrite

#endif // AOE_LIB_PASSES_REWRITE_RULES_RULES_H
