#include "aoe/Export/Onnx.h"

#include "GraphExporter.h"

#include "aoe/Dialect/Ascend/Constants.h"

using namespace mlir;
using namespace aoe::ascend;
using namespace aoe::onnx_export;

namespace aoe {

/// For a graph that names none: the first that has every op of the dialect.
constexpr int64_t defaultOpset = 20;

/// Before this opset, operators broadcast by an attribute, which we never
/// write.
constexpr int64_t oldestOpset = 7;

/// The oldest version that knows the opset, so that most runtimes take the
/// file.
static int64_t irVersionFor(int64_t opset) {
  int64_t version = 6;
  for (int64_t firstOpset : {12, 15, 19, 21, 23})
    version += opset >= firstOpset;
  return version;
}

Error exportOnnx(Graph graph, StringRef path, int64_t maxInlineBytes) {
  auto source = graph->getParentOp()->getAttrOfType<SourceAttr>(attr::source);
  int64_t opset =
      source && source.getOpset() > 0 ? source.getOpset() : defaultOpset;
  if (opset < oldestOpset)
    return makeError("the model has opset {}, but export needs at least {}",
                     opset, oldestOpset);
  ShapeAnalysis shapes(graph);
  if (failed(shapes.visitAll(graph.front())))
    return makeError("the graph's shapes contradict each other");
  int64_t weightBytes = 0;
  graph.walk([&](WeightOp weight) {
    weightBytes += getTensorBytes(weight.getType());
  });
  WeightWriter weights(path, weightBytes <= maxInlineBytes || path == "-");

  ModelContext context{opset, shapes, weights};
  for (BlockArgument input : graph.getArguments())
    context.nameOf[input] = ModelContext::makeUnique(
        context.valueNames, getInputName(graph, input.getArgNumber()));
  std::vector<std::string> outputNames;
  for (auto [index, output] :
       llvm::enumerate(graph.front().getTerminator()->getOperands())) {
    std::string name = getOutputName(graph, index);
    outputNames.push_back(
        context.nameOf.lookup(output) == name
            ? name
            : ModelContext::makeUnique(context.valueNames, name));
  }

  onnx::ModelProto model;
  model.set_ir_version(irVersionFor(opset));
  model.set_producer_name("aoe-mlir");
  model.set_producer_version(AOE_VERSION);
  model.mutable_graph()->set_name(graph.getSymName().str());
  AOE_CHECK(GraphExporter(*model.mutable_graph(), context)
                .run(graph.front(), outputNames));
  context.otherOpsets[""] = opset;
  for (const auto &[domain, version] : context.otherOpsets) {
    onnx::OperatorSetIdProto &entry = *model.add_opset_import();
    entry.set_domain(domain);
    entry.set_version(version);
  }
  AOE_CHECK(weights.finish());
  return writeMessage(path, model);
}

} // namespace aoe
