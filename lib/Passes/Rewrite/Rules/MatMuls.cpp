// Products with stored weights: merged, taken apart, flattened and padded.

#include "Rules.h"

#include "../../Grouping.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {
namespace {

/// A product with a stored matrix, and the bias that it has or that follows it.
struct Linear {
  MatMulOp op;
  Value bias, result;

  int64_t getColumnAxis() const { return !MatMulOp(op).getTransposeB(); }
  Value getWeights() const { return MatMulOp(op).getB(); }
  int64_t getColumns() const { return shapeOf(getWeights())[getColumnAxis()]; }
  int64_t getDepth() const {
    return shapeOf(getWeights())[1 - getColumnAxis()];
  }

  /// The same kind of product. Only Gemm, of two axes, has a bias in ONNX.
  Value build(Value input, Value weights, Value newBias, Draft &draft) const {
    bool isGemm = draft.dimsOf(input).size() == 2;
    Value sums = draft.clone(op, {input, weights, isGemm ? newBias : Value()});
    return isGemm || !newBias ? sums
                              : draft.binary(BinaryKind::Add, sums, newBias);
  }
};

/// The stored list with an entry for each column that `op`, which may be null,
/// adds to `sums`.
Value findBias(Operation *op, Value sums) {
  if (op && isBinary(op, {BinaryKind::Add}))
    for (auto [value, bias] : listOrders(cast<BinaryOp>(op)))
      if (value == sums && isStored(bias) &&
          shapeOf(bias) == shapeOf(sums).take_back())
        return bias;
  return nullptr;
}

std::optional<Linear> readLinear(Operation *op) {
  auto matmul = dyn_cast_or_null<MatMulOp>(op);
  if (!matmul || matmul.getTransposeA() || matmul.getResultElementAttr() ||
      !isa<FloatType>(elementOf(matmul)) || rankOf(matmul.getA()) < 2 ||
      rankOf(matmul.getB()) != 2 ||
      !llvm::all_of(op->getOperands().drop_front(), isStored))
    return std::nullopt;
  Operation *user = Draft::soleUser(matmul);
  if (Value bias = matmul.getBias() ? Value() : findBias(user, matmul))
    return Linear{matmul, bias, user->getResult(0)};
  return Linear{matmul, matmul.getBias(), matmul};
}

bool foldIntoGemm(Operation *op, Draft &draft) {
  constexpr int64_t firstWithoutBias = 11;
  auto matmul = dyn_cast<MatMulOp>(op);
  if (!matmul || rankOf(matmul.getA()) != 2 || rankOf(matmul.getB()) != 2 ||
      matmul.getResultElementAttr() || !isa<FloatType>(elementOf(matmul)))
    return false;
  Operation *add = Draft::soleUser(matmul);
  if (Value bias = matmul.getBias() ? Value() : findBias(add, matmul))
    return draft.replace(
        add->getResult(0),
        draft.clone(matmul, {matmul.getA(), matmul.getB(), bias}));
  for (unsigned side = 0; side < 2; ++side) {
    auto transpose = draft.soleProducer<TransposeOp>(op->getOperand(side));
    if (!transpose || transpose.getPermutation(2) != Extents{1, 0} ||
        (!matmul.getBias() && draft.conditions.opset < firstWithoutBias))
      continue;
    SmallVector<Value> operands(op->getOperands());
    operands[side] = transpose.getInput();
    return draft.replace(
        matmul, draft.clone(matmul, operands, [&](MatMulOp copy) {
          copy.setTransposeA(matmul.getTransposeA() != (side == 0));
          copy.setTransposeB(matmul.getTransposeB() != (side == 1));
        }));
  }
  return false;
}

bool mergeSiblingMatMuls(Operation *op, Draft &draft) {
  std::optional<Linear> first = readLinear(op);
  if (!first)
    return false;
  SmallVector<Linear> siblings;
  for (Operation *reader : Draft::listReaders(op->getOperand(0))) {
    std::optional<Linear> linear = readLinear(reader);
    if (linear && linear->getColumnAxis() == first->getColumnAxis())
      siblings.push_back(*linear);
    if (!siblings.empty() && siblings.front().op != op)
      return false;
  }
  if (siblings.size() < 2)
    return false;
  siblings.truncate(std::min<size_t>(siblings.size(), maxTrackedElements));
  SmallVector<Value> biases;
  if (llvm::any_of(siblings,
                   [](const Linear &linear) { return bool(linear.bias); }))
    for (const Linear &linear : siblings)
      biases.push_back(
          linear.bias ? linear.bias
                      : draft.constant(linear.getColumns(), linear.result, 0));
  Value merged =
      first->build(op->getOperand(0),
                   draft.concat(llvm::map_to_vector(
                                    siblings, std::mem_fn(&Linear::getWeights)),
                                first->getColumnAxis()),
                   biases.empty() ? Value() : draft.concat(biases, 0), draft);
  SmallVector<Value> parts = draft.split(
      merged, rankOf(first->result) - 1,
      llvm::map_to_vector(siblings, std::mem_fn(&Linear::getColumns)));
  for (auto [linear, part] : llvm::zip(siblings, parts))
    draft.replace(linear.result, part);
  return true;
}

/// Follows the axes of a tensor through transposes and views that keep them.
/// Axes of size 1 do not count, since views add and drop them freely.
struct AxisOrder {
  AxisOrder(Value start, Draft &draft)
      : value(start), sizes(dropUnits(draft.dimsOf(start))) {
    llvm::append_range(order, llvm::seq<int64_t>(sizes.size()));
  }

  static Dims dropUnits(Dims dims) {
    llvm::erase(dims, Dim(1));
    return dims;
  }

  /// The place in `order` of an axis of `value`, or -1 for one of size 1.
  int64_t placeOf(int64_t axis) const {
    ArrayRef<int64_t> shape = shapeOf(value);
    return shape[axis] == 1 ? -1
                            : axis - llvm::count(shape.take_front(axis), 1);
  }

  bool advance(Draft &draft) {
    Operation *next = Draft::soleUser(value);
    if (auto transpose = dyn_cast_or_null<TransposeOp>(next)) {
      Extents moved;
      for (int64_t axis : transpose.getPermutation(rankOf(value)))
        if (placeOf(axis) >= 0)
          moved.push_back(order[placeOf(axis)]);
      order = moved;
    } else if (!next || !isView(next) ||
               dropUnits(draft.dimsOf(next->getResult(0))) !=
                   dropUnits(draft.dimsOf(value))) {
      return false;
    }
    value = next->getResult(0);
    return true;
  }

  Value value;
  Dims sizes;
  /// For each axis of `value`, its place in `sizes`.
  Extents order;
};

/// Index `index` of the factor `axis` of the columns, which are `factors`.
Value takeColumns(Value stored, int64_t columnAxis, ArrayRef<Dim> factors,
                  int64_t axis, Value index, Draft &draft) {
  Dims dims = draft.dimsOf(stored);
  Dims factored = dims;
  factored.insert(factored.erase(factored.begin() + columnAxis),
                  factors.begin(), factors.end());
  dims[columnAxis] = dims[columnAxis].floorDiv(factors[axis]);
  return draft.reshape(
      draft.add<GatherOp>({draft.reshape(stored, factored), index},
                          [&](GatherOp op) { op.setAxis(columnAxis + axis); }),
      dims);
}

bool splitQkv(Operation *op, Draft &draft) {
  std::optional<Linear> linear = readLinear(op);
  Operation *view = linear ? Draft::soleUser(linear->result) : nullptr;
  if (!view || !isView(view))
    return false;
  AxisOrder axes(view->getResult(0), draft);
  while (axes.advance(draft)) {
  }
  auto gathers = Draft::listReaders(axes.value);
  if (gathers.size() < 2 || !axes.value.hasNUses(gathers.size()) ||
      !llvm::all_of(gathers, llvm::IsaPred<GatherOp>))
    return false;
  int64_t axis = axisOf(axes.value, cast<GatherOp>(gathers.front()).getAxis());
  // The view must divide the columns, and nothing else, into the last axes.
  size_t rows = 0;
  while (rows < axes.sizes.size() &&
         productOf(ArrayRef(axes.sizes).drop_front(rows)) !=
             linear->getColumns())
    ++rows;
  int64_t picked = axes.placeOf(axis) < 0 ? -1 : axes.order[axes.placeOf(axis)];
  if (picked < int64_t(rows))
    return false;
  ArrayRef<Dim> factors = ArrayRef(axes.sizes).drop_front(rows);
  Dims branchSizes = axes.sizes;
  branchSizes.erase(branchSizes.begin() + picked);
  Extents order;
  for (int64_t place : axes.order)
    if (place != picked)
      order.push_back(place - (place > picked));
  for (Operation *reader : gathers) {
    auto gather = cast<GatherOp>(reader);
    Value index = gather.getIndices();
    if (!draft.scalarOf(index) || axisOf(axes.value, gather.getAxis()) != axis)
      return false;
    auto take = [&](Value stored, int64_t columnAxis) {
      return stored ? takeColumns(stored, columnAxis, factors,
                                  picked - int64_t(rows), index, draft)
                    : stored;
    };
    Value branch = linear->build(
        op->getOperand(0), take(linear->getWeights(), linear->getColumnAxis()),
        take(linear->bias, 0), draft);
    draft.replace(
        gather, draft.reshape(
                    draft.transpose(draft.reshape(branch, branchSizes), order),
                    draft.dimsOf(gather)));
  }
  return true;
}

bool flattenMatMul(Operation *op, Draft &draft) {
  std::optional<Linear> linear = readLinear(op);
  if (!linear || rankOf(linear->result) < 3)
    return false;
  Dims sizes = draft.dimsOf(linear->result);
  Value rows =
      draft.reshape(op->getOperand(0), {productOf(ArrayRef(sizes).drop_back()),
                                        linear->getDepth()});
  return draft.replace(linear->result,
                       draft.reshape(linear->build(rows, linear->getWeights(),
                                                   linear->bias, draft),
                                     sizes));
}

/// Pads the hidden size between `first` and the next product, if only
/// elementwise operators stand between them. Then no tensor is padded or cut.
bool padHiddenSize(const Linear &first, int64_t extra, Draft &draft) {
  Group path =
      growGroup(first.result.getDefiningOp(), [](ArrayRef<Operation *> earlier,
                                                 Operation *next) {
        return isPlain(next) && isElementwise(next) &&
               llvm::all_of(next->getOperands(), [&](Value operand) {
                 return llvm::is_contained(earlier, operand.getDefiningOp()) ||
                        (isStored(operand) &&
                         typeOf(operand).getNumElements() == 1);
               });
      });
  Value hidden = path.back()->getResult(0);
  std::optional<Linear> second = readLinear(Draft::soleUser(hidden));
  if (!second)
    return false;
  DenseMap<Value, Value> padded;
  padded[first.result] = first.build(
      first.op->getOperand(0),
      draft.pad(first.getWeights(), first.getColumnAxis(), 0, extra),
      first.bias ? draft.pad(first.bias, 0, 0, extra) : Value(), draft);
  for (Operation *op : llvm::drop_begin(path)) {
    Value copy = draft.clone(
        op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
          return padded.lookup_or(operand, operand);
        }));
    padded[op->getResult(0)] = copy;
  }
  return draft.replace(
      second->result,
      second->build(padded[hidden],
                    draft.pad(second->getWeights(), 1 - second->getColumnAxis(),
                              0, extra),
                    second->bias, draft));
}

bool padToCube(Operation *op, Draft &draft) {
  std::optional<Linear> linear = readLinear(op);
  if (!linear)
    return false;
  size_t variant = draft.choose(4);
  int64_t columns =
      countMissing(linear->getColumns(), variant % 2, draft.conditions);
  int64_t depth =
      countMissing(linear->getDepth(), variant % 2, draft.conditions);
  if (columns + depth == 0)
    return false;
  if (variant < 2)
    return columns > 0 && padHiddenSize(*linear, columns, draft);
  int64_t last = rankOf(linear->result) - 1;
  int64_t axis = linear->getColumnAxis();
  Value padded = linear->build(
      draft.pad(op->getOperand(0), last, 0, depth),
      draft.pad(draft.pad(linear->getWeights(), axis, 0, columns), 1 - axis, 0,
                depth),
      linear->bias ? draft.pad(linear->bias, 0, 0, columns) : Value(), draft);
  return draft.replace(linear->result,
                       columns > 0
                           ? draft.slice(padded, last, 0, linear->getColumns())
                           : padded);
}

} // namespace

Rules listMatMulRules() {
  using enum Rule::Kind;
  return {
      {"fold-into-gemm", foldIntoGemm, Tidying, Rule::Rounding, Rule::Compilers,
       "Gemm transposes its operands and adds a bias by itself."},
      {"split-qkv", splitQkv, Paying, Rule::Rounding, Rule::Ours,
       "With one product for each branch, nothing is gathered from a "
       "transposed copy."},
      {"merge-sibling-matmuls", mergeSiblingMatMuls, Paying, Rule::Rounding,
       Rule::Ours,
       "These products share their input, so their weights make one product, "
       "whose result "
       "is split."},
      {"flatten-matmul", flattenMatMul, Paying, Rule::Rounding, Rule::Assumed,
       "As one matrix, the batch is padded to 16 rows once, and not for each "
       "sample."},
      {"pad-to-cube", padToCube, Paying, Rule::Tentative, Rule::Ours,
       "With zeros up to an aligned size, no operand is converted before the "
       "product."}};
}

} // namespace aoe::rewrite
