#ifndef AOE_DIALECT_ASCEND_OPAQUENODE_H
#define AOE_DIALECT_ASCEND_OPAQUENODE_H

#include "aoe/Dialect/Ascend/Ascend.h"

namespace aoe::ascend {

/// An opaque op as its source had it. An attribute of another type than the one
/// asked for counts as absent.
class OpaqueNode {
public:
  explicit OpaqueNode(OpaqueOp op) : op(op) {}

  bool isStandard(llvm::StringRef type) {
    return op.getDomain().empty() && op.getOpType() == type;
  }

  mlir::Attribute find(llvm::StringRef name);
  int64_t getInt(llvm::StringRef name, int64_t fallback);
  double getFloat(llvm::StringRef name, double fallback);
  llvm::StringRef getString(llvm::StringRef name, llvm::StringRef fallback);
  Extents getInts(llvm::StringRef name);

  /// The operand that the source had as input number `position`, unless it left
  /// that out.
  std::optional<size_t> findOperand(size_t position);

  /// Null if there is no such graph attribute.
  mlir::Block *findBody(llvm::StringRef name);

  OpaqueOp op;
};

/// An Einsum's subscripts, in which an ellipsis has become digits.
struct EinsumEquation {
  /// `ranks` are those of the operands.
  static Expected<EinsumEquation> parse(llvm::StringRef text,
                                        llvm::ArrayRef<size_t> ranks);

  llvm::SmallVector<std::string> operands;
  std::string result;
};

} // namespace aoe::ascend

#endif // AOE_DIALECT_ASCEND_OPAQUENODE_H
