#include "NodeOrder.h"

#include "aoe/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

namespace aoe::onnx_import {

std::string nameOfNode(const onnx::NodeProto &node) {
  if (!node.name().empty())
    return toValidUtf8(node.name());
  bool hasOutput = !node.output().empty() && !node.output(0).empty();
  return toValidUtf8(hasOutput ? node.output(0) : node.op_type());
}

static void forEachCapture(const onnx::GraphProto &graph,
                           llvm::function_ref<void(StringRef)> visit) {
  llvm::StringSet<> local;
  for (const onnx::ValueInfoProto &input : graph.input())
    local.insert(input.name());
  for (const onnx::TensorProto &initializer : graph.initializer())
    local.insert(initializer.name());
  for (const onnx::NodeProto &node : graph.node())
    local.insert_range(node.output());
  auto visitOuter = [&](StringRef name) {
    if (!local.contains(name))
      visit(name);
  };
  for (const onnx::NodeProto &node : graph.node())
    forEachRead(node, visitOuter);
  for (const onnx::ValueInfoProto &output : graph.output())
    visitOuter(output.name());
}

void forEachRead(const onnx::NodeProto &node,
                 llvm::function_ref<void(StringRef)> visit) {
  for (const std::string &input : node.input())
    if (!input.empty())
      visit(input);
  for (const onnx::AttributeProto &attribute : node.attribute())
    if (attribute.has_g())
      forEachCapture(attribute.g(), visit);
}

namespace {

/// A node on the search's path, with the producers still to be placed.
struct Frame {
  int node;
  llvm::SmallVector<int> producers;
};

Error describeCycle(const onnx::GraphProto &graph, llvm::ArrayRef<Frame> path,
                    int repeated) {
  constexpr size_t maxNamed = 8;
  std::vector<std::string> names{nameOfNode(graph.node(repeated))};
  for (const Frame &frame : llvm::reverse(path)) {
    names.push_back(nameOfNode(graph.node(frame.node)));
    if (frame.node == repeated || names.size() == maxNamed)
      break;
  }
  return makeError("the graph has a cycle: '{}'", fmt::join(names, "' -> '"));
}

} // namespace

Expected<std::vector<const onnx::NodeProto *>>
sortNodes(const onnx::GraphProto &graph) {
  llvm::StringMap<int> producerOf;
  for (int index = 0; index < graph.node_size(); ++index)
    for (const std::string &output : graph.node(index).output())
      if (!output.empty() && !producerOf.try_emplace(output, index).second)
        return makeError("the value '{}' is produced twice", output);

  enum class State : uint8_t { New, OnPath, Placed };
  std::vector<State> states(graph.node_size(), State::New);
  std::vector<const onnx::NodeProto *> order;
  // An explicit stack, since a chain of nodes can be deeper than the real one.
  std::vector<Frame> path;
  auto enter = [&](int index) {
    states[index] = State::OnPath;
    Frame &frame = path.emplace_back(Frame{index});
    forEachRead(graph.node(index), [&](StringRef name) {
      if (auto found = producerOf.find(name); found != producerOf.end())
        frame.producers.push_back(found->second);
    });
  };
  for (int root = 0; root < graph.node_size(); ++root) {
    if (states[root] == State::New)
      enter(root);
    while (!path.empty()) {
      Frame &top = path.back();
      if (top.producers.empty()) {
        states[top.node] = State::Placed;
        order.push_back(&graph.node(top.node));
        path.pop_back();
        continue;
      }
      int producer = top.producers.pop_back_val();
      if (states[producer] == State::OnPath)
        return describeCycle(graph, path, producer);
      if (states[producer] == State::New)
        enter(producer);
    }
  }
  return order;
}

} // namespace aoe::onnx_import
