#include "Lite/ModelCheck.h"

#include "aoe/Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <onnx/onnx_pb.h>

using llvm::StringRef;

namespace aoe::commands {

static llvm::StringSet<> listLiteOperators() {
  StringRef table =
#include "LiteOperators.inc"
      ;
  llvm::StringSet<> types;
  for (StringRef line : llvm::split(table, '\n'))
    if (!line.empty() && !line.starts_with("#"))
      types.insert_range(llvm::split(line, ' '));
  return types;
}

static void checkLiteGraph(const onnx::GraphProto &graph,
                           std::set<std::string> &problems) {
  static const llvm::StringSet<> known = listLiteOperators();
  for (const onnx::NodeProto &node : graph.node()) {
    if (!known.contains(node.op_type()))
      problems.insert(message("lite:problem.operator", node.op_type()));
    for (const onnx::AttributeProto &attribute : node.attribute())
      if (attribute.has_g())
        checkLiteGraph(attribute.g(), problems);
  }
}

static Expected<onnx::ModelProto> readLiteModel(StringRef path) {
  AOE_TRY(std::unique_ptr<llvm::MemoryBuffer> file, readFile(path));
  onnx::ModelProto model;
  if (file->getBufferSize() > INT32_MAX ||
      !model.ParseFromArray(file->getBufferStart(), int(file->getBufferSize())))
    return makeError("lite:not-onnx", path);
  return model;
}

Expected<std::vector<std::string>> listLiteInputs(StringRef path) {
  AOE_TRY(onnx::ModelProto model, readLiteModel(path));
  llvm::StringSet<> weights;
  for (const onnx::TensorProto &weight : model.graph().initializer())
    weights.insert(weight.name());
  std::vector<std::string> names;
  for (const onnx::ValueInfoProto &input : model.graph().input())
    if (!weights.contains(input.name()))
      names.push_back(input.name());
  return names;
}

Expected<std::set<std::string>> findLiteProblems(StringRef path) {
  AOE_TRY(onnx::ModelProto model, readLiteModel(path));
  std::set<std::string> problems;
  checkLiteGraph(model.graph(), problems);
  if (!path.ends_with(".onnx"))
    problems.insert(message("lite:problem.suffix"));
  if (model.opset_import().empty() ||
      !llvm::is_contained({"", "ai.onnx"},
                          StringRef(model.opset_import(0).domain())))
    problems.insert(message("lite:problem.first-opset"));
  int64_t omitted = 0;
  for (const onnx::NodeProto &node : model.graph().node())
    omitted += llvm::count(node.output(), "");
  if (omitted > 1)
    problems.insert(message("lite:problem.omitted-outputs"));
  return problems;
}

} // namespace aoe::commands
