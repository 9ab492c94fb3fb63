#include "Kernels.h"

#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Dialect/Ascend/ShapeAnalysis.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe {

SmallVector<TensorFacts, 3> reference::factsOf(Operands operands) {
  return llvm::map_to_vector<3>(operands, std::mem_fn(&Tensor::toFacts));
}

static Error computeResults(Operation *op, ArrayRef<Tensor> operands,
                            Tensors &results) {
  if (auto split = dyn_cast<SplitOp>(op)) {
    reference::split(split, operands[0], results);
    return Error::success();
  }
  if (results[0].size() == 0)
    return Error::success();
  return TypeSwitch<Operation *, Error>(op)
      .Case<UnaryOp, BinaryOp, WhereOp, CastOp, ReduceOp, ArgOp, SoftmaxOp,
            LayerNormOp, InstanceNormOp, BatchNormOp, MatMulOp, ConvOp,
            ConvTransposeOp, PoolOp, GlobalPoolOp, ResizeOp, ShapeOp, FillOp,
            RangeOp, TransposeOp, ConcatOp, SliceOp, ExpandOp, TileOp, PadOp,
            GatherOp, GatherElementsOp, TriangleOp>([&](auto typed) {
        return reference::compute(typed, operands, results[0]);
      })
      .Default([](Operation *) { return makeError("it has no kernel"); });
}

static Expected<Tensors> asList(Expected<Tensor> tensor) {
  if (!tensor)
    return tensor.takeError();
  return Tensors{*tensor};
}

static Expected<Tensors> evaluateOperator(Operation *op,
                                          ArrayRef<Tensor> operands) {
  if (auto constant = dyn_cast<ConstantOp>(op))
    return asList(Tensor::fromElements(constant.getElements()));
  if (auto weight = dyn_cast<WeightOp>(op))
    return asList(Tensor::fromWeight(weight));
  if (isa<OpaqueOp>(op))
    return makeError("the host cannot run this operator");

  AOE_TRY(FactsList facts, inferResults(op, reference::factsOf(operands)));
  Tensors results;
  for (auto [result, declared] : llvm::zip(facts, op->getResults())) {
    TensorType type = result.toType();
    // Compiled kernels downstream rely on the declared type.
    if (!type.hasStaticShape() ||
        (typeOf(declared).hasStaticShape() && type != typeOf(declared)))
      return makeError("its result is {}, but the graph declares {}",
                       formatType(type), formatType(typeOf(declared)));
    if (isView(op))
      return Tensors{operands[0].viewAs(cast<RankedTensorType>(type))};
    AOE_TRY(results.emplace_back(),
            Tensor::allocate(cast<RankedTensorType>(type)));
  }
  AOE_CHECK(computeResults(op, operands, results));
  return results;
}

Expected<Tensors> evaluate(Operation *op, ArrayRef<Tensor> operands) {
  if (auto subgraph = dyn_cast<SubgraphOp>(op))
    return evaluate(subgraph.getBody(), operands);
  Expected<Tensors> results = evaluateOperator(op, operands);
  if (!results)
    return inContext(
        fmt::format("{} '{}'", getOperatorName(op), getNodeNames(op).front()),
        results.takeError());
  return results;
}

Expected<Tensors> evaluate(Block &block, ArrayRef<Tensor> arguments) {
  DenseMap<Value, Tensor> values;
  for (auto [argument, tensor] : llvm::zip(block.getArguments(), arguments))
    values[argument] = tensor;
  auto operandsOf = [&](Operation *op) {
    return llvm::map_to_vector<2>(op->getOperands(),
                                  [&](Value value) { return values[value]; });
  };
  for (Operation &op : block.without_terminator()) {
    AOE_TRY(Tensors results, evaluate(&op, operandsOf(&op)));
    for (auto [result, tensor] : llvm::zip(op.getResults(), results))
      values[result] = tensor;
  }
  return operandsOf(block.getTerminator());
}

} // namespace aoe
