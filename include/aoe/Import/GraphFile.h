#ifndef AOE_IMPORT_GRAPHFILE_H
#define AOE_IMPORT_GRAPHFILE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace aoe {

/// Imports a graph file of any supported format, which its content decides.
/// Reports a diagnostic and returns null on failure. "-" is standard input.
mlir::OwningOpRef<mlir::ModuleOp> importGraphFile(llvm::StringRef path,
                                                  mlir::MLIRContext &context);

} // namespace aoe

#endif // AOE_IMPORT_GRAPHFILE_H
