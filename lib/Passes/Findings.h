#ifndef AOE_LIB_PASSES_FINDINGS_H
#define AOE_LIB_PASSES_FINDINGS_H

#include "aoe/Report/Result.h"
#include "aoe/Target/Subgraphs.h"

namespace aoe {

/// Reads what the passes left in the IR. `shipment` has a verdict for each
/// task.
report::Result collectFindings(mlir::ModuleOp module,
                               llvm::ArrayRef<ascend::Graph> graphs,
                               const Target &target,
                               llvm::ArrayRef<TaskGroup> tasks,
                               const Shipment &shipment);

} // namespace aoe

#endif // AOE_LIB_PASSES_FINDINGS_H
