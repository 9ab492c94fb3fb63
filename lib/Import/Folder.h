#ifndef AOE_LIB_IMPORT_FOLDER_H
#define AOE_LIB_IMPORT_FOLDER_H

#include "Workload.h"

namespace aoe {

/// Adds what is in `folder` and below it. A file that cannot be read is
/// skipped.
Error addFolder(Workload &workload, llvm::StringRef folder,
                mlir::MLIRContext &context);

} // namespace aoe

#endif // AOE_LIB_IMPORT_FOLDER_H
