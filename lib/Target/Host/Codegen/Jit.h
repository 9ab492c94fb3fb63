#ifndef AOE_LIB_TARGET_HOST_CODEGEN_JIT_H
#define AOE_LIB_TARGET_HOST_CODEGEN_JIT_H

#include "aoe/Support/Error.h"

#include "mlir/IR/BuiltinOps.h"

namespace aoe::host {

/// Machine code, which lives as long as `owner`.
struct JitFunction {
  /// Takes a pointer to each argument.
  void (*entry)(void **) = nullptr;
  std::shared_ptr<void> owner;
};

/// Has `build` fill a module of its own, lowers that through Vector to LLVM,
/// and compiles it for this processor. Several threads may call this at once.
Expected<JitFunction>
compileKernel(llvm::function_ref<void(mlir::ModuleOp)> build);

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_CODEGEN_JIT_H
