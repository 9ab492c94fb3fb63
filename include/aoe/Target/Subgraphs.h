// What every target needs in order to turn subgraphs into tasks and back.

#ifndef AOE_TARGET_SUBGRAPHS_H
#define AOE_TARGET_SUBGRAPHS_H

#include "aoe/Target/Target.h"

namespace aoe {

/// Part of every key. Change it when the same text would mean other work.
constexpr llvm::StringLiteral taskKeyVersion = "v1";

/// The type in which a target holds a tensor of the model.
using TypeMapping = llvm::function_ref<mlir::TensorType(mlir::Value)>;

/// Identifies a subgraph by its operators, their attributes and their types,
/// and by nothing that depends on names or on the values of weights.
TaskIdentity identifyByStructure(ascend::SubgraphOp subgraph,
                                 llvm::StringRef target,
                                 TypeMapping compiledType);

/// The subgraphs of one task.
struct TaskGroup {
  TaskIdentity identity;
  llvm::SmallVector<ascend::SubgraphOp> places;
  /// Each place counts as often as its graph was seen to run.
  int64_t calls = 0;
  /// What a profile measured for all of those calls; 0 without one.
  double observedUs = 0;
};

/// The distinct tasks of `graphs`, in the order in which they first occur.
std::vector<TaskGroup> groupByTask(llvm::ArrayRef<ascend::Graph> graphs,
                                   const Target &target);

std::optional<tuning::Schedule> getSchedule(ascend::SubgraphOp subgraph);
void setSchedule(ascend::SubgraphOp subgraph, const tuning::Schedule &schedule);

/// Whether tuning found the subgraph's schedule faster than the default.
bool hasGain(ascend::SubgraphOp subgraph);

/// Moves `ops`, which are in order, into a new subgraph at the place of the
/// last. Only that one's results may be used elsewhere. Small constants are
/// copied in, since they decide what the kernel does.
ascend::SubgraphOp outlineSubgraph(llvm::ArrayRef<mlir::Operation *> ops);

} // namespace aoe

#endif // AOE_TARGET_SUBGRAPHS_H
