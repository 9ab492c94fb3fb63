// Groups of operators of which only the last has a result that is used outside.
// No path can leave such a group and return to it, so it can always be one
// kernel.

#ifndef AOE_LIB_PASSES_GROUPING_H
#define AOE_LIB_PASSES_GROUPING_H

#include "aoe/Dialect/Ascend/ShapeAnalysis.h"

#include "llvm/ADT/MapVector.h"

namespace aoe {

/// Operators of one block, in order.
using Group = llvm::SmallVector<mlir::Operation *>;

/// The operators outside subgraphs, those in the bodies of others too, that
/// work on data when the model runs, unlike constants, views, shape arithmetic
/// and what is computed from weights alone.
Group listKernelOperators(ascend::Graph graph, ascend::ShapeAnalysis &shapes);
Expected<Group> listKernelOperators(ascend::Graph graph);

/// The members of each marked fusion, in the order in which they first occur.
llvm::MapVector<ascend::FusionAttr, Group>
collectFusions(llvm::ArrayRef<ascend::Graph> graphs);

/// The longest group that starts at `seed` and takes, one by one, the next
/// reader of its results for as long as `accepts` does.
Group growGroup(mlir::Operation *seed,
                llvm::function_ref<bool(llvm::ArrayRef<mlir::Operation *>,
                                        mlir::Operation *)>
                    accepts);

/// `ops` as a group, or nothing if a result other than the last is used
/// outside. Reading only a shape does not count.
Group asClosedGroup(llvm::ArrayRef<mlir::Operation *> ops);

} // namespace aoe

#endif // AOE_LIB_PASSES_GROUPING_H
