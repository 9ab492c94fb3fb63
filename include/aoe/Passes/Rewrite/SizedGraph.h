#ifndef AOE_PASSES_REWRITE_SIZEDGRAPH_H
#define AOE_PASSES_REWRITE_SIZEDGRAPH_H

#include "aoe/Dialect/Ascend/ShapeAnalysis.h"
#include "aoe/Dialect/Ascend/Specialize.h"

namespace aoe::rewrite {

/// Shapes for the inputs, each of which may leave out inputs and axes.
using ShapeWishes = std::vector<std::vector<ascend::InputShape>>;

/// The graph at one size of each dynamic dimension.
struct Sample {
  llvm::SmallVector<mlir::Type> inputs;
  std::unique_ptr<ascend::ShapeAnalysis> sizes;
};

/// The first of `wishes` that the graph accepts, with usual sizes for the rest,
/// and then, if it accepts any, a second sample in which the sizes differ.
std::vector<Sample> chooseSamples(ascend::Graph graph,
                                  const ShapeWishes &wishes);

/// As in "ids:1,128;mask:1,128".
std::string formatShapes(ascend::Graph graph, mlir::TypeRange inputs);

/// Whether one run at these sizes is too much for the reference interpreter.
bool isTooLargeToRun(llvm::ArrayRef<mlir::Operation *> ops,
                     ascend::ShapeAnalysis &sizes);

/// A graph with its symbolic shapes, by which rules reason, and with samples,
/// at which their rewrites are priced and run.
class SizedGraph {
public:
  SizedGraph(ascend::Graph graph, const ShapeWishes &wishes)
      : graph(graph), wishes(wishes) {}

  /// Infers everything anew. It must be called first.
  Error refresh();

  /// Infers a new op, and sets its types.
  Error visit(mlir::Operation *op);
  void forget(mlir::Operation *op);

  ascend::ShapeAnalysis &getSymbolic() { return *symbolic; }

  /// The first is for pricing. Without samples it is the symbolic analysis.
  llvm::SmallVector<ascend::ShapeAnalysis *, 2> getSamples();

  const ascend::Graph graph;

private:
  const ShapeWishes &wishes;
  std::unique_ptr<ascend::ShapeAnalysis> symbolic;
  std::vector<Sample> samples;
};

} // namespace aoe::rewrite

#endif // AOE_PASSES_REWRITE_SIZEDGRAPH_H
