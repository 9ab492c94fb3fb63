#include "Compilable.h"
#include "Layouts.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/MatMulShape.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Dialect/Ascend/Window.h"

#include <limits>

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::host {

static unsigned operandNumber(Value argument) {
  return cast<BlockArgument>(argument).getArgNumber();
}

static Weights weightsOf(SubgraphOp subgraph, Value argument) {
  unsigned operand = operandNumber(argument);
  return {.operand = operand, .isFixed = isFixed(subgraph.getOperand(operand))};
}

static Product readMatMul(SubgraphOp subgraph, MatMulOp op) {
  MatMulShape shape(op, shapeOf(op.getA()), shapeOf(op.getB()));
  shape.mergeBatchIntoRows();
  Weights weights = weightsOf(subgraph, op.getB());
  weights.matrices = {{shape.bMatrices}, {shape.k * shape.n}};
  weights.taps = {{shape.k}, {shape.transposeB ? 1 : shape.n}};
  weights.columnStride = shape.transposeB ? shape.k : 1;
  weights.batchStrides = shape.bBatchStrides;
  for (int64_t &stride : shape.aBatchStrides)
    stride *= shape.m * shape.k;
  return {.operand = operandNumber(op.getA()),
          .batch = {shape.batch, shape.aBatchStrides},
          .rows = {{shape.m}, {shape.transposeA ? 1 : shape.k}},
          .taps = {{shape.k}, {shape.transposeA ? shape.m : 1}},
          .columns = shape.n,
          .weights = weights};
}

/// The rows and taps of a window over an image that is, or is staged to be,
/// channels last.
static Product readWindow(SubgraphOp subgraph, Operation *op,
                          const Window &window) {
  ArrayRef<int64_t> input = shapeOf(op->getOperand(0));
  ArrayRef<int64_t> output = shapeOf(op->getResult(0));
  Product product{.operand = operandNumber(op->getOperand(0)),
                  .columns = output[1]};
  Layout layout = subgraph.getOperandLayout(product.operand);

  Staging staging{.source = {inMemoryOrder(input, Layout::ChannelsLast),
                             inMemoryOrder(getStrides(input, layout),
                                           Layout::ChannelsLast)}};
  staging.paddedSizes = staging.source.sizes;
  staging.padBefore.assign(input.size(), 0);
  for (auto [index, axis] : llvm::enumerate(window)) {
    staging.padBefore[index + 1] = axis.padBefore;
    staging.paddedSizes[index + 1] =
        std::max(input[index + 2] + axis.padBefore,
                 (output[index + 2] - 1) * axis.stride + axis.span());
  }
  Extents strides = rowMajorStrides(staging.paddedSizes);
  product.rows = {{output[0]}, {strides[0]}};
  for (auto [index, axis] : llvm::enumerate(window)) {
    product.rows.sizes.push_back(output[index + 2]);
    product.rows.strides.push_back(axis.stride * strides[index + 1]);
    product.taps.sizes.push_back(axis.kernel);
    product.taps.strides.push_back(axis.dilation * strides[index + 1]);
  }
  if (staging.paddedSizes != staging.source.sizes ||
      (layout != Layout::ChannelsLast && !layoutsCoincide(input)))
    product.staging = staging;
  return product;
}

static Product readConv(SubgraphOp subgraph, ConvOp op) {
  ArrayRef<int64_t> filter = shapeOf(op.getFilter());
  Product product = readWindow(
      subgraph, op, resolveWindow(op, shapeOf(op.getInput()), filter));
  Extents strides = rowMajorStrides(filter);
  Weights weights = weightsOf(subgraph, op.getFilter());
  weights.taps = {product.taps.sizes, Extents(llvm::drop_begin(strides, 2))};
  weights.columnStride = strides[0];
  int64_t groups = op.getGroups();
  if (groups > 1 && filter[0] == groups && filter[1] == 1) {
    product.kind = Product::Kind::Depthwise;
  } else {
    product.columns /= groups;
    product.batchIsColumns = true;
    product.batch = {{groups}, {filter[1]}};
    product.taps.sizes.push_back(filter[1]);
    product.taps.strides.push_back(1);
    weights.matrices = {{groups}, {product.columns * strides[0]}};
    weights.batchStrides = {1};
    weights.taps.sizes.push_back(filter[1]);
    weights.taps.strides.push_back(strides[1]);
  }
  product.weights = weights;
  return product;
}

static Product readPool(SubgraphOp subgraph, Operation *op, PoolKind kind) {
  Product product =
      readWindow(subgraph, op, resolveWindow(op, shapeOf(op->getOperand(0))));
  product.kind =
      kind == PoolKind::Max ? Product::Kind::Max : Product::Kind::Sum;
  if (product.staging && kind == PoolKind::Max)
    product.staging->fill = -std::numeric_limits<float>::infinity();
  return product;
}

Product readProduct(SubgraphOp subgraph, Operation *op) {
  if (auto matmul = dyn_cast<MatMulOp>(op))
    return readMatMul(subgraph, matmul);
  if (auto conv = dyn_cast<ConvOp>(op))
    return readConv(subgraph, conv);
  auto pool = dyn_cast<PoolOp>(op);
  return readPool(subgraph, op,
                  pool ? pool.getKind() : cast<GlobalPoolOp>(op).getKind());
}

} // namespace aoe::host
