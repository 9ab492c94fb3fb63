#include "aoe/Dialect/Ascend/Graph.h"

#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Support/Text.h"

#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace aoe::ascend {

static LogicalResult verifyIsGraph(Graph graph) {
  if (!graph.getBody().hasOneBlock())
    return graph.emitError("a graph must have one block");
  WalkResult walk = graph.getBody().walk([](Operation *op) {
    if (isa_and_nonnull<AscendDialect>(op->getDialect()) ||
        isa<func::ReturnOp>(op))
      return WalkResult::advance();
    op->emitError("a graph may hold only 'ascend' ops, but has ")
        << op->getName();
    return WalkResult::interrupt();
  });
  if (walk.wasInterrupted())
    return failure();
  walk = graph.walk([](Block *block) {
    return WalkResult(success(
        llvm::all_of(block->getArgumentTypes(), llvm::IsaPred<TensorType>)));
  });
  if (walk.wasInterrupted())
    return graph.emitError("a graph's inputs must be tensors");
  return success();
}

FailureOr<SmallVector<Graph>> getActiveGraphs(ModuleOp module) {
  llvm::SmallDenseSet<StringAttr> specialized;
  for (auto graph : module.getOps<Graph>())
    if (Graph original = getOriginal(graph))
      specialized.insert(original.getSymNameAttr());
  SmallVector<Graph> graphs;
  for (auto graph : module.getOps<Graph>()) {
    if (failed(verifyIsGraph(graph)))
      return failure();
    if (!specialized.contains(graph.getSymNameAttr()))
      graphs.push_back(graph);
  }
  if (graphs.empty())
    return emitError(module.getLoc(),
                     "there is no graph: expected a func.func");
  return graphs;
}

LogicalResult forEachActiveGraph(ModuleOp module,
                                 function_ref<LogicalResult(Graph)> action) {
  FailureOr<SmallVector<Graph>> graphs = getActiveGraphs(module);
  return success(succeeded(graphs) && llvm::all_of(*graphs, [&](Graph graph) {
                   return succeeded(action(graph));
                 }));
}

Graph getOriginal(Graph graph) {
  auto name = graph->getAttrOfType<FlatSymbolRefAttr>(attr::specializes);
  auto original = name ? SymbolTable::lookupNearestSymbolFrom<Graph>(
                             graph->getParentOp(), name)
                       : nullptr;
  return original && !original->hasAttr(attr::specializes) ? original : nullptr;
}

std::string getInputName(Graph graph, unsigned index) {
  auto name = graph.getArgAttrOfType<StringAttr>(index, attr::name);
  return name ? name.str() : fmt::format("arg{}", index);
}

std::string getOutputName(Graph graph, unsigned index) {
  auto name = graph.getResultAttrOfType<StringAttr>(index, attr::name);
  return name ? name.str() : fmt::format("result{}", index);
}

std::string getInputSymbol(Graph graph, unsigned index, unsigned axis) {
  if (auto symbols = graph.getArgAttrOfType<ArrayAttr>(index, attr::dims))
    if (auto symbol = cast<StringAttr>(symbols[axis]); !symbol.empty())
      return symbol.str();
  return fmt::format("{}[{}]", getInputName(graph, index), axis);
}

void updateSignature(Graph graph) {
  Block &body = graph.front();
  graph.setType(FunctionType::get(graph.getContext(), body.getArgumentTypes(),
                                  body.getTerminator()->getOperandTypes()));
}

void setListAttribute(Graph graph, StringRef name,
                      ArrayRef<Attribute> entries) {
  if (entries.empty())
    graph->removeAttr(name);
  else
    graph->setAttr(name, ArrayAttr::get(graph.getContext(), entries));
}

void inlineBody(RewriterBase &rewriter, Operation *op, Block &body,
                ValueRange arguments) {
  Operation *yield = body.getTerminator();
  rewriter.inlineBlockBefore(&body, op, arguments);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

void inlineSubgraphs(Graph graph) {
  IRRewriter rewriter(graph.getContext());
  for (SubgraphOp subgraph : llvm::to_vector(graph.getOps<SubgraphOp>()))
    inlineBody(rewriter, subgraph, subgraph.getBody(), subgraph.getOperands());
  for (UnaryOp unary : llvm::to_vector(graph.getOps<UnaryOp>()))
    if (unary.getKind() == UnaryKind::Identity &&
        unary.getType() == unary.getInput().getType())
      rewriter.replaceOp(unary, unary.getInput());
}

SmallVector<std::string, 1> getNodeNames(Operation *op) {
  SmallVector<std::string, 1> names;
  op->getLoc()->walk([&](Location location) {
    if (auto named = dyn_cast<NameLoc>(location))
      names.push_back(toValidUtf8(named.getName()));
    return WalkResult::advance();
  });
  if (!names.empty())
    return names;
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return {place ? fmt::format("{}:{}", getOperatorName(op), place.getLine())
                : getOperatorName(op)};
}

} // namespace aoe::ascend
