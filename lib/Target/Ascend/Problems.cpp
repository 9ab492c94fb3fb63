#include "Problems.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/Graph.h"
#include "aoe/Dialect/Ascend/MatMulShape.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Dialect/Ascend/Precision.h"
#include "aoe/Dialect/Ascend/Window.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::npu {

TensorType getCompiledType(Value value) {
  TensorType type = typeOf(value);
  if (!type.getElementType().isF32() || staysFp32(value) ||
      value.getParentRegion()->getParentOfType<Graph>()->hasAttr(
          attr::compiled))
    return type;
  return type.cloneWith(std::nullopt, Float16Type::get(type.getContext()));
}

double getCompiledBytes(Value value) {
  return double(getTensorBytes(getCompiledType(value)));
}

static Error checkRunsOnAiCore(Operation *op) {
  OriginAttr origin = getOrigin(op);
  if (origin && origin.getAiCpu())
    return makeError("it runs on the AI CPU");
  if (isa<OpaqueOp>(op) && !isFusedOperator(op))
    return makeError("{}", origin && op->getNumOperands() == 0
                               ? "the source gives no shapes for it"
                               : "the operator is not modelled");
  if (!hasStaticShapes(op))
    return makeError("a shape is dynamic");
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults())) {
    Type element = typeOf(value).getElementType();
    if (!element.isIntOrFloat() || element.isF64() ||
        getElementBytes(element) > 8)
      return makeError("the AI cores do not compute with {}",
                       formatType(typeOf(value)));
    if (isProduct(op) && typeOf(value).getNumElements() == 0)
      return makeError("a tensor is empty");
  }
  if (Type element =
          isProduct(op) ? typeOf(op->getOperand(0)).getElementType() : Type();
      element && element.isInteger() && !element.isInteger(8))
    return makeError("the cube multiplies no integers but those of 8 bits");
  if (typeOf(op->getResult(0)).getNumElements() == 0)
    return makeError("a tensor is empty");
  return Error::success();
}

Error checkRunsOnAiCore(SubgraphOp subgraph) {
  for (Operation *op : subgraph.getOperators())
    AOE_CHECK(checkRunsOnAiCore(op));
  return Error::success();
}

static CubeProblem readMatMul(MatMulOp op) {
  MatMulShape shape(op, shapeOf(op.getA()), shapeOf(op.getB()));
  // ATC merges the batch into the rows where all of it meets one matrix.
  if (shapeOf(op.getB()).size() <= 2)
    shape.mergeBatchIntoRows();
  return {.m = shape.m,
          .n = shape.n,
          .k = shape.k,
          .transposeA = shape.transposeA,
          .transposeB = shape.transposeB,
          .hasBias = bool(op.getBias()),
          .kind = shape.batch.empty() ? CubeProblem::Kind::MatMul
                                      : CubeProblem::Kind::BatchMatMul,
          .batch = product(shape.batch)};
}

template <typename Op>
static CubeProblem readConvolution(Op op) {
  ArrayRef<int64_t> input = shapeOf(op.getInput());
  ArrayRef<int64_t> output = shapeOf(op.getResult());
  int64_t groups = op.getGroups();
  int64_t taps = product(shapeOf(op.getFilter()).drop_front(2));
  // Narrow groups are merged until they fill the cube's 16 channels.
  int64_t merged = std::min(groups, ceilDiv(cubeSide, input[1] / groups));
  return {.m = output[0] * product(output.drop_front(2)),
          .n = output[1] / groups * merged,
          .k = roundUp(input[1] / groups * merged, cubeSide) * taps,
          .hasBias = bool(op.getBias()),
          .kind = CubeProblem::Kind::Conv,
          .batch = ceilDiv(groups, merged),
          .inputReuse = std::max(1.0, double(taps) *
                                          ratio(product(output.drop_front(2)),
                                                product(input.drop_front(2))))};
}

/// Like a convolution's, the operands of its gradient are stored in blocks.
static CubeProblem readProductKernel(KernelOp op) {
  ArrayRef<int64_t> sizes = op.getProduct();
  return {.m = sizes[1],
          .n = sizes[2],
          .k = sizes[3],
          .kind = CubeProblem::Kind::Conv,
          .batch = sizes[0]};
}

static CubeProblem readProduct(const KernelView &kernel) {
  Operation *main = kernel.main;
  CubeProblem problem = TypeSwitch<Operation *, CubeProblem>(main)
                            .Case<ConvOp, ConvTransposeOp>(
                                [](auto conv) { return readConvolution(conv); })
                            .Case(readMatMul)
                            .Case(readProductKernel);
  Type element = getCompiledType(main->getOperand(0)).getElementType();
  problem.elementBytes = getElementBytes(element);
  problem.isBfloat = element.isBF16();
  problem.isBlocked = hasBlockedFormats(getOrigin(main));
  problem.isPlain =
      (element.isF16() || element.isBF16() || element.isF32()) &&
      element == getCompiledType(main->getResult(0)).getElementType() &&
      !problem.isBlocked;
  problem.mayMissA = problem.mayMissB = true;
  for (Value input : kernel.inputs)
    if (kernel.operators.size() > 1 &&
        !llvm::is_contained(main->getOperands(), input))
      problem.epilogueBytes += getCompiledBytes(input);
  return problem;
}

bool isFromProfile(Operation *op) {
  auto observed =
      op->getParentOfType<Graph>()->getAttrOfType<ObservedAttr>(attr::observed);
  return observed && observed.getTotalNs() > 0;
}

KernelView viewKernel(SubgraphOp subgraph) {
  return {subgraph.getMainOperator(), subgraph.getOperators(),
          llvm::to_vector_of<Value>(subgraph.getBody().getArguments()),
          subgraph.getBody().getTerminator()->getOperands()};
}

std::optional<CubeProblem> readCubeProblem(SubgraphOp subgraph) {
  Operation *main = subgraph.getMainOperator();
  if (!isProduct(main) || llvm::errorToBool(checkRunsOnAiCore(subgraph)))
    return std::nullopt;
  CubeProblem problem = readProduct(viewKernel(subgraph));
  if (isFromProfile(subgraph))
    return problem;
  // In a graph, A has just been written. A graph of one product is a benchmark.
  problem.mayMissA = false;
  auto graph = subgraph->getParentOfType<Graph>();
  problem.mayMissB = graph->hasAttr(attr::excerpt) ||
                     graph
                         .walk([&](Operation *op) {
                           return op != main && isProduct(op)
                                      ? WalkResult::interrupt()
                                      : WalkResult::advance();
                         })
                         .wasInterrupted();
  return problem;
}

Expected<Problem> readProfiledKernel(Graph graph) {
  Block &body = graph.front();
  KernelView kernel{.inputs = llvm::to_vector_of<Value>(body.getArguments())};
  for (Operation &op : body.without_terminator())
    if (op.getNumOperands() > 0 && !isView(&op))
      kernel.operators.push_back(&op);
  if (kernel.operators.empty() || kernel.inputs.empty())
    return makeError("it has no shapes, or does no work");
  kernel.outputs = kernel.operators.back()->getResults();
  auto *product = llvm::find_if(kernel.operators, isProduct);
  if (product == kernel.operators.end()) {
    kernel.main = kernel.operators.front();
    return readVectorProblem(kernel);
  }
  AOE_CHECK(checkRunsOnAiCore(*product));
  kernel.main = *product;
  kernel.operators = {kernel.main};
  return readProduct(kernel);
}

} // namespace aoe::npu
