#include "aoe/Import/Onnx.h"

#include "Functions.h"
#include "GraphImporter.h"
#include "ModelFile.h"

#include "aoe/Dialect/Ascend/Branches.h"
#include "aoe/Support/Text.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace aoe::ascend;
using namespace aoe::onnx_import;
namespace path = llvm::sys::path;

namespace aoe {

/// Exporters give most graphs one of a few names, so the file's name says more.
/// Model zoos name every file "model.onnx", and then the folder's name is used.
static std::string nameModel(StringRef absolutePath) {
  StringRef stem = path::stem(absolutePath);
  StringRef folder = path::filename(path::parent_path(absolutePath));
  return toValidUtf8(stem == "model" && folder.size() > 1 ? folder : stem);
}

static FailureOr<Graph> declareGraph(const onnx::GraphProto &proto,
                                     OpBuilder &builder) {
  SmallVector<const onnx::ValueInfoProto *> inputs = getRealInputs(proto);
  SmallVector<Type> types;
  SmallVector<DictionaryAttr> attributes;
  for (const onnx::ValueInfoProto *input : inputs) {
    Expected<DeclaredType> declared =
        convertType(input->type(), builder.getContext());
    if (!declared)
      return emitError(builder.getUnknownLoc(),
                       message("onnx:at-input", input->name(),
                               toString(declared.takeError())));
    types.push_back(declared->type);
    NamedAttrList list;
    list.set(attr::name, builder.getStringAttr(input->name()));
    if (declared->symbols)
      list.set(attr::dims, declared->symbols);
    attributes.push_back(list.getDictionary(builder.getContext()));
  }
  auto graph = Graph::create(builder, builder.getUnknownLoc(), "main",
                             builder.getFunctionType(types, {}));
  graph.setAllArgAttrs(attributes);
  graph.addEntryBlock();
  return graph;
}

/// The symbol or the size of each axis, as `ascend.dims` holds them.
static ArrayAttr spellSizes(const DeclaredType &declared) {
  SmallVector<Attribute> entries;
  Builder builder(declared.type.getContext());
  for (auto [axis, size] : llvm::enumerate(declared.type.getShape()))
    entries.push_back(ShapedType::isStatic(size)
                          ? builder.getStringAttr(std::to_string(size))
                      : declared.symbols ? declared.symbols[axis]
                                         : builder.getStringAttr(""));
  return builder.getArrayAttr(entries);
}

/// Keeps the declared shape only where inference would not give it back.
static ArrayAttr findOutputDims(const onnx::ValueInfoProto &output,
                                const TensorFacts &facts,
                                MLIRContext *context) {
  std::optional<DeclaredType> declared =
      llvm::expectedToOptional(convertType(output.type(), context));
  if (!declared || !declared->type.hasRank())
    return nullptr;
  if (!facts.shape)
    return spellSizes(*declared);
  ArrayAttr symbols = declared->symbols;
  auto isInferred = [](StringRef symbol, const Dim &size) {
    return symbol.empty() || symbol == size.str();
  };
  if (symbols && !llvm::equal(symbols.getAsValueRange<StringAttr>(),
                              *facts.shape, isInferred))
    return symbols;
  return nullptr;
}

/// Sets all attributes at once, because each change copies their whole list.
static void nameOutputs(Graph graph, const onnx::GraphProto &proto,
                        ShapeAnalysis &shapes) {
  MLIRContext *context = graph.getContext();
  SmallVector<DictionaryAttr> attributes;
  for (auto [output, value] :
       llvm::zip(proto.output(), graph.front().back().getOperands())) {
    NamedAttrList list;
    list.set(attr::name, StringAttr::get(context, output.name()));
    if (ArrayAttr dims =
            findOutputDims(output, shapes.getFacts(value), context))
      list.set(attr::dims, dims);
    attributes.push_back(list.getDictionary(context));
  }
  graph.setAllResultAttrs(attributes);
}

static LogicalResult importModel(onnx::ModelProto &proto, StringRef file,
                                 ModuleOp module, PinChooser pins) {
  std::string absolutePath = makeAbsolute(file);
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  int64_t operators = proto.graph().node_size();
  if (Error error = inlineFunctions(proto))
    return emitError(module.getLoc(), toString(std::move(error)));
  FailureOr<Graph> graph = declareGraph(proto.graph(), builder);
  if (failed(graph))
    return failure();
  if (proto.graph().output().empty())
    return emitError(module.getLoc(), message("onnx:no-outputs"));

  ShapeAnalysis shapes(*graph);
  ModelContext model{path::parent_path(absolutePath).str(), {}, shapes, pins};
  for (const onnx::OperatorSetIdProto &opset : proto.opset_import())
    model.opsets.try_emplace(opset.domain() == "ai.onnx" ? "" : opset.domain(),
                             opset.version());
  // Before this version, every initializer had to be listed as an input.
  constexpr int64_t firstWithDefaults = 4;
  if (proto.ir_version() >= firstWithDefaults)
    for (const onnx::ValueInfoProto &input : proto.graph().input())
      model.overridable.insert(input.name());
  // A model without standard operators may name no opset for them. Its export
  // must name one, and the newest would shut out older tools.
  constexpr int64_t widelyReadOpset = 13;
  int64_t standardOpset =
      model.opsets.contains("") ? model.opsets.lookup("") : widelyReadOpset;
  module->setAttr(attr::source,
                  SourceAttr::get(builder.getContext(), nameModel(absolutePath),
                                  "onnx", operators, standardOpset));
  FailureOr<SmallVector<Value>> outputs =
      GraphImporter(proto.graph(), graph->front(), model).run();
  if (failed(outputs))
    return failure();
  builder.setInsertionPointToEnd(&graph->front());
  func::ReturnOp::create(builder, builder.getUnknownLoc(), *outputs);
  updateSignature(*graph);
  nameOutputs(*graph, proto.graph(), shapes);
  if (failed(verify(module)))
    return failure();
  warnOfRefusingBranches(*graph);
  return success();
}

OwningOpRef<ModuleOp> importOnnx(llvm::MemoryBufferRef file,
                                 MLIRContext &context, PinChooser pins) {
  context.loadDialect<AscendDialect, func::FuncDialect>();
  Location nowhere = UnknownLoc::get(&context);
  Expected<onnx::ModelProto> proto = parseModel(file);
  if (!proto) {
    emitError(nowhere, toString(proto.takeError()));
    return nullptr;
  }
  OwningOpRef<ModuleOp> module = ModuleOp::create(nowhere);
  if (failed(importModel(*proto, file.getBufferIdentifier(), *module, pins)))
    return nullptr;
  return module;
}

} // namespace aoe
