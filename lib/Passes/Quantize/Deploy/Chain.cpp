// Builds the chain of one int8 layer.

#include "Chain.h"

#include "aoe/Dialect/Ascend/Pinned.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::quantize {
namespace {

/// The nodes and tensors of a chain have the names that AMCT gives them.
class ChainBuilder {
public:
  explicit ChainBuilder(const Layer &layer)
      : layer(layer), name(layer.getName()), builder(layer.last) {}

  Value addConstant(DenseElementsAttr elements, StringRef suffix) {
    return ConstantOp::create(builder, locate(suffix), elements.getType(),
                              elements);
  }

  template <typename Number>
  Value addList(ArrayRef<Number> numbers, Type element, StringRef suffix) {
    return addConstant(
        DenseElementsAttr::get(
            RankedTensorType::get({int64_t(numbers.size())}, element), numbers),
        suffix);
  }

  Value addPlaceholder(ArrayRef<int64_t> shape, Type element) {
    return WeightOp::create(builder, layer.op->getLoc(),
                            RankedTensorType::get(shape, element), "", 0);
  }

  /// `weights` are not transposed, and `bias` may be null.
  Value replace(const Steps &steps, Value weights, Value bias, Value scales) {
    SmallVector<Value> operands{quantizeInput(steps), weights};
    if (bias)
      operands.push_back(bias);
    Operation *sums = builder.clone(*layer.op);
    sums->setOperands(operands);
    sums->setInherentAttr(builder.getStringAttr("result_element"),
                          TypeAttr::get(builder.getI32Type()));
    sums->removeAttr(attr::fusion);
    if (auto matmul = dyn_cast<MatMulOp>(sums))
      matmul.setTransposeB(false);
    TensorType type = typeOf(layer.getResult());
    sums->getResult(0).setType(
        type.cloneWith(std::nullopt, builder.getI32Type()));

    // CANN numbers float32 as 0 and float16 as 1.
    OpaqueOp dequant =
        addNode("AscendDequant", ".dequant", {sums->getResult(0), scales}, type,
                builder.getDictionaryAttr(NamedAttribute(
                    "dtype",
                    builder.getI64IntegerAttr(type.getElementType().isF16()))));
    // A flag that names the layer's tensor means the floats.
    if (isPinned(layer.last)) {
      dequant->setAttr(attr::pinned, layer.last->getAttr(attr::pinned));
      sums->setAttr(attr::pinned, builder.getArrayAttr({}));
    }
    layer.getResult().replaceAllUsesWith(dequant.getResult(0));
    SmallVector<Operation *> replaced = listLayerOps(layer);
    for (Operation *op : llvm::reverse(replaced))
      eraseWithConstants(op);
    return dequant.getResult(0);
  }

  const Layer &layer;
  std::string name;
  OpBuilder builder;

private:
  Location locate(StringRef suffix) {
    return NameLoc::get(builder.getStringAttr(name + suffix));
  }

  OpaqueOp addNode(StringRef type, StringRef suffix, ArrayRef<Value> inputs,
                   Type result, DictionaryAttr attributes) {
    OperationState state(locate(suffix), OpaqueOp::getOperationName());
    state.addOperands(inputs);
    state.addTypes(result);
    auto op = cast<OpaqueOp>(builder.create(state));
    op.setOpType(type);
    op.setSourceAttributesAttr(attributes);
    return op;
  }

  Value quantizeInput(const Steps &steps) {
    DictionaryAttr attributes = builder.getDictionaryAttr(
        {{"dst_type", builder.getStringAttr("INT8")},
         {"offset", builder.getF32FloatAttr(float(steps.offset))},
         {"scale", builder.getF32FloatAttr(1 / steps.input)}});
    Value input = layer.getInput();
    for (Operation *user : input.getUsers())
      if (isOpaque(user, "AscendQuant") &&
          user->getBlock() == layer.op->getBlock() &&
          cast<OpaqueOp>(user).getSourceAttributesAttr() == attributes) {
        if (Operation *source = input.getDefiningOp())
          user->moveAfter(source);
        else
          user->moveBefore(&user->getBlock()->front());
        return user->getResult(0);
      }
    return addNode("AscendQuant", ".quant", input,
                   typeOf(input).cloneWith(std::nullopt, builder.getI8Type()),
                   attributes)
        .getResult(0);
  }
};

bool hasTransposedWeights(const Layer &layer) {
  auto matmul = dyn_cast<MatMulOp>(layer.op);
  return matmul && matmul.getTransposeB();
}

Expected<Tensor> transposeCodes(const Tensor &codes) {
  int64_t rows = codes.getShape()[0], columns = codes.getShape()[1];
  AOE_TRY(Tensor result,
          Tensor::allocate(codes.getType().clone({columns, rows})));
  const char *from = codes.data();
  char *to = result.data();
  for (int64_t column = 0; column < columns; ++column)
    for (int64_t row = 0; row < rows; ++row)
      *to++ = from[row * columns + column];
  return result;
}

} // namespace

SmallVector<Operation *> listLayerOps(const Layer &layer) {
  SmallVector<Operation *> ops{layer.op};
  while (ops.back() != layer.last)
    ops.push_back(*ops.back()->user_begin());
  return ops;
}

void eraseWithConstants(Operation *op) {
  llvm::SetVector<Operation *> pending;
  pending.insert(op);
  while (!pending.empty()) {
    Operation *next = pending.pop_back_val();
    if (!next->use_empty())
      continue;
    for (Value operand : next->getOperands())
      if (isFixed(operand))
        pending.insert(operand.getDefiningOp());
    next->erase();
  }
}

Expected<Value> replaceByDeployChain(const Layer &layer,
                                     const Int8Layer &int8) {
  Tensor codes = int8.weights;
  if (hasTransposedWeights(layer)) {
    AOE_TRY(codes, transposeCodes(int8.weights));
  }
  // The low 32 bits hold the float. The shift and the offset above them are 0.
  std::vector<uint64_t> scales;
  for (float step : int8.steps.weights)
    scales.push_back(std::bit_cast<uint32_t>(int8.steps.input * step));
  ChainBuilder chain(layer);
  Value weights = chain.addConstant(codes.toElements(), ".weight");
  Value bias = int8.bias.empty()
                   ? Value()
                   : chain.addList(ArrayRef(int8.bias),
                                   chain.builder.getI32Type(), ".bias");
  return chain.replace(
      int8.steps, weights, bias,
      chain.addList(ArrayRef(scales),
                    chain.builder.getIntegerType(64, /*isSigned=*/false),
                    ".dequant.param"));
}

void replaceByEmptyChain(const Layer &layer) {
  ChainBuilder chain(layer);
  Builder &types = chain.builder;
  Extents shape(shapeOf(layer.getWeights()));
  if (hasTransposedWeights(layer))
    std::swap(shape[0], shape[1]);
  Value weights = chain.addPlaceholder(shape, types.getI8Type());
  Value bias = layer.bias
                   ? chain.addPlaceholder(layer.channels, types.getI32Type())
                   : Value();
  chain.replace(
      Steps(), weights, bias,
      chain.addPlaceholder(layer.hasChannelSteps ? layer.channels : 1,
                           types.getIntegerType(64, /*isSigned=*/false)));
}

} // namespace aoe::quantize
