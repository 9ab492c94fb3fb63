#ifndef AOE_DIALECT_ASCEND_SPECIALIZE_H
#define AOE_DIALECT_ASCEND_SPECIALIZE_H

#include "aoe/Dialect/Ascend/Graph.h"

namespace aoe::ascend {

struct InputShape {
  std::string name;
  /// A dynamic size leaves its axis as it is.
  Extents sizes;
};

/// Adds a clone of `graph` whose inputs have `shapes`, and infers its types.
/// It warns where a size replaces one that the graph fixes.
Expected<Graph> specializeGraph(Graph graph, llvm::ArrayRef<InputShape> shapes);

} // namespace aoe::ascend

#endif // AOE_DIALECT_ASCEND_SPECIALIZE_H
