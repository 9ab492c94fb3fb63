// The work of passes on one graph, for other passes that need it on a copy.

#ifndef AOE_LIB_PASSES_STEPS_H
#define AOE_LIB_PASSES_STEPS_H

#include "aoe/Target/Target.h"

namespace aoe {

/// Exporters guard a squeeze or a slice with an If on a shape. Returns whether
/// any If was replaced by the branch that it always takes.
bool inlineKnownBranches(ascend::Graph graph);

void eraseUnused(ascend::Graph graph);

void foldMatMulOperands(ascend::Graph graph);

/// Makes the longest kernels that the target can.
Error partitionGraph(ascend::Graph graph, const Target &target);

} // namespace aoe

#endif // AOE_LIB_PASSES_STEPS_H
