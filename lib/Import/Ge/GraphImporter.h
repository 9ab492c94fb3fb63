#ifndef AOE_LIB_IMPORT_GE_GRAPHIMPORTER_H
#define AOE_LIB_IMPORT_GE_GRAPHIMPORTER_H

#include "Model.h"

namespace aoe::ge {

/// Imports the main graph, and each other one that no node calls, as functions
/// that are in no module yet. With `isOneOperator`, a node that contradicts
/// itself is an error; otherwise it becomes opaque, with a warning.
Expected<std::vector<mlir::OwningOpRef<ascend::Graph>>>
importModel(const Model &model, bool isOneOperator, mlir::MLIRContext &context);

} // namespace aoe::ge

#endif // AOE_LIB_IMPORT_GE_GRAPHIMPORTER_H
