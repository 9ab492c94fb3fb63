#include "Problems.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/Graph.h"
#include "aoe/Dialect/Ascend/MatMulShape.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Dialect/Ascend/Window.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::npu {

TensorType getCompiledType(Value value) {
  TensorType type = typeOf(value);
  if (!type.getElementType().isF32() ||
      value.getParentRegion()->getParentOfType<Graph>()->hasAttr(
          attr::compiled))
    return type;
  return type.cloneWith(std::nullopt, Float16Type::get(type.getContext()));
}

double getCompiledBytes(Value value) {
  return double(getTensorBytes(getCompiledType(value)));
}

Error checkRunsOnAiCore(SubgraphOp subgraph) {
  for (Operation *op : subgraph.getOperators()) {
    OriginAttr origin = getOrigin(op);
    if (origin && origin.getAiCpu())
      return makeError("it runs on the AI CPU");
    if (isa<OpaqueOp>(op))
      return makeError("{}", origin && op->getNumOperands() == 0
                                 ? "the source gives no shapes for it"
                                 : "the operator is not modelled");
    if (!hasStaticShapes(op))
      return makeError("a shape is dynamic");
    for (Value value :
         llvm::concat<Value>(op->getOperands(), op->getResults())) {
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
  }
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

std::optional<CubeProblem> readCubeProblem(SubgraphOp subgraph) {
  Operation *main = subgraph.getMainOperator();
  if (!isProduct(main) || llvm::errorToBool(checkRunsOnAiCore(subgraph)))
    return std::nullopt;
  CubeProblem problem = TypeSwitch<Operation *, CubeProblem>(main)
                            .Case<ConvOp, ConvTransposeOp>(
                                [](auto conv) { return readConvolution(conv); })
                            .Case(readMatMul)
                            .Case(readProductKernel);
  Type element = getCompiledType(main->getOperand(0)).getElementType();
  problem.elementBytes = getElementBytes(element);
  problem.isPlain =
      isa<FloatType>(element) &&
      element == getCompiledType(main->getResult(0)).getElementType() &&
      !hasBlockedFormats(getOrigin(main));
  for (Value argument : subgraph.getBody().getArguments())
    if (!llvm::is_contained(main->getOperands(), argument))
      problem.epilogueBytes += getCompiledBytes(argument);
  return problem;
}

/// Estimates from each function's usual expansion into vector instructions.
static double countPasses(UnaryKind kind) {
  using enum UnaryKind;
  if (llvm::is_contained({Erf, Gelu, GeluTanh, Mish, Sin, Cos}, kind))
    return 16;
  if (llvm::is_contained({Tanh, Sigmoid, Softplus, Elu}, kind))
    return 8;
  if (llvm::is_contained({Sqrt, Reciprocal, Exp, Log, HardSigmoid, HardSwish},
                         kind))
    return 4;
  return 1;
}

static double countPasses(KernelKind kind) {
  using enum KernelKind;
  if (kind == Copy || kind == Gather || kind == Elementwise)
    return 1;
  return kind == Reorder || kind == Reduction ? 4 : 12;
}

static double countPasses(Operation *op) {
  return TypeSwitch<Operation *, double>(op)
      .Case<UnaryOp, KernelOp>(
          [](auto family) { return countPasses(family.getKind()); })
      .Case([](BinaryOp binary) {
        return binary.getKind() == BinaryKind::Div ? 4 : 1;
      })
      .Case<SoftmaxOp, LayerNormOp, InstanceNormOp>([](auto) { return 14; })
      .Case<TransposeOp, ResizeOp, ReduceOp, ArgOp, GlobalPoolOp>(
          [](auto) { return 4; })
      .Case([](PoolOp pool) { return double(product(pool.getKernel())); })
      .Default([](Operation *) { return 1; });
}

static int64_t countRowElements(Operation *op) {
  if (!isa<SoftmaxOp, LayerNormOp, ReduceOp>(op))
    return 1;
  ArrayRef<int64_t> shape = shapeOf(op->getOperand(0));
  return shape.empty() ? 1 : std::max<int64_t>(shape.back(), 1);
}

VectorProblem readVectorProblem(SubgraphOp subgraph) {
  auto elementsOf = [](Value value) { return typeOf(value).getNumElements(); };
  Operation *main = subgraph.getMainOperator();
  // These read no more of their input than they write.
  auto kernel = dyn_cast<KernelOp>(main);
  bool readsPart =
      kernel ? kernel.getKind() == KernelKind::Gather
             : isa<GatherOp, GatherElementsOp, SliceOp, ShapeOp>(main);
  VectorProblem problem{.elements = 1, .elementBytes = 1, .liveTiles = 1};
  auto walk = [&](Value value) {
    if (elementsOf(value) < problem.elements)
      return;
    problem.elements = elementsOf(value);
    problem.elementBytes =
        getElementBytes(getCompiledType(value).getElementType());
  };
  for (Value result : subgraph.getResults()) {
    problem.bytesWritten += getCompiledBytes(result);
    walk(result);
  }
  for (Value operand : subgraph.getOperands()) {
    double bytes = getCompiledBytes(operand);
    problem.bytesRead +=
        readsPart ? std::min(bytes, problem.bytesWritten) : bytes;
    if (!readsPart)
      walk(operand);
  }
  for (Operation *op : subgraph.getOperators()) {
    int64_t walked = isa<ReduceOp, ArgOp, GlobalPoolOp, SplitOp>(op)
                         ? elementsOf(op->getOperand(0))
                         : elementsOf(op->getResult(0));
    problem.passes += countPasses(op) *
                      (isa<KernelOp>(op) ? 1 : ratio(walked, problem.elements));
    problem.rowElements = std::max(problem.rowElements, countRowElements(op));
  }
  // One tile for each input that streams, one for the result, one of scratch.
  constexpr int64_t maxStreams = 8;
  problem.liveTiles =
      2 + std::min<int64_t>(subgraph.getNumOperands(), maxStreams);
  return problem;
}

} // namespace aoe::npu
