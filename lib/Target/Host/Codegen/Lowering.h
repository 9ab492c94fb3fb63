#ifndef AOE_LIB_TARGET_HOST_CODEGEN_LOWERING_H
#define AOE_LIB_TARGET_HOST_CODEGEN_LOWERING_H

#include "aoe/Support/Error.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/Module.h"

namespace aoe::host {

/// Changes with what lowering does, so that cached kernels expire.
constexpr int loweringVersion = 1;

/// Takes the kernel's arrays as one list, and its range of items.
constexpr llvm::StringLiteral entrySymbol = "entry";

/// A context with the dialects that kernels are built from.
std::unique_ptr<mlir::MLIRContext> createKernelContext();

/// Through Vector to LLVM's IR. It destroys the module's contents.
Expected<std::unique_ptr<llvm::Module>> lowerKernel(mlir::ModuleOp module,
                                                    llvm::LLVMContext &context);

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_CODEGEN_LOWERING_H
