// The functions of a formula, on one element. Lowering vectorises them.

#ifndef AOE_LIB_TARGET_HOST_CODEGEN_ARITHMETIC_H
#define AOE_LIB_TARGET_HOST_CODEGEN_ARITHMETIC_H

#include "KernelBuilder.h"

namespace aoe::host {

/// These four take whole vectors too.
mlir::Value emitAdd(KernelBuilder &builder, mlir::Value lhs, mlir::Value rhs);
mlir::Value emitSub(KernelBuilder &builder, mlir::Value lhs, mlir::Value rhs);
mlir::Value emitMul(KernelBuilder &builder, mlir::Value lhs, mlir::Value rhs);
mlir::Value emitMax(KernelBuilder &builder, mlir::Value lhs, mlir::Value rhs);

/// A constant or a function, where `values` has those of the earlier terms.
mlir::Value emitTerm(KernelBuilder &builder, const Term &term,
                     llvm::ArrayRef<mlir::Value> values);

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_CODEGEN_ARITHMETIC_H
