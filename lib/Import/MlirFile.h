#ifndef AOE_LIB_IMPORT_MLIRFILE_H
#define AOE_LIB_IMPORT_MLIRFILE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace aoe {

/// Parses text or bytecode. Reports a diagnostic and returns null on failure.
mlir::OwningOpRef<mlir::ModuleOp> importMlir(llvm::StringRef contents,
                                             llvm::StringRef path,
                                             mlir::MLIRContext &context);

} // namespace aoe

#endif // AOE_LIB_IMPORT_MLIRFILE_H
