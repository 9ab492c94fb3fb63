// Operators that would run on the AI CPU, restated with ones that do not.

#include "Rules.h"

#include "aoe/Dialect/Ascend/OpaqueNode.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

/// The scalar that every element of `value` equals, or null.
static Value findUniformSource(Value value, Draft &draft) {
  if (productOf(draft.dimsOf(value)) == 1)
    return draft.reshape(value, {});
  if (DenseElementsAttr elements = getConstantElements(value);
      elements && elements.isSplat() && isStored(value))
    return draft.constant(
        elements.resizeSplat(elements.getType().clone(ArrayRef<int64_t>())));
  Operation *op = draft.producer(value);
  if (!op ||
      !(isView(op) || isa<ExpandOp, FillOp, SliceOp, TileOp, CastOp>(op)))
    return nullptr;
  Value source =
      findUniformSource(op->getOperand(isa<FillOp>(op) ? 1 : 0), draft);
  return source ? draft.cast(source, elementOf(value)) : source;
}

/// The mask whose true positions are the rows of `indices`, or null.
static Value findMask(Value indices, Draft &draft) {
  Operation *turn = draft.producer(indices);
  if (!turn || rankOf(indices) != 2 || rankOf(turn->getOperand(0)) != 2)
    return nullptr;
  // For a mask of one axis, the transpose may have become a view.
  auto transpose = dyn_cast<TransposeOp>(turn);
  if (transpose ? transpose.getPermutation(2) != Extents{1, 0}
                : !isView(turn) || shapeOf(indices)[1] != 1 ||
                      shapeOf(turn->getOperand(0))[0] != 1)
    return nullptr;
  Operation *nonZero = draft.producer(turn->getOperand(0));
  return isOpaque(nonZero, "NonZero")
             ? draft.cast(nonZero->getOperand(0), draft.types.getI1Type())
             : Value();
}

/// The mask that stored `indices` into `data` describe, or null.
static Value buildMask(Value indices, Value data, Draft &draft) {
  constexpr int64_t mostElements = 1 << 20;
  int64_t depth = shapeOf(indices).back();
  ArrayRef<int64_t> shape = shapeOf(data).take_front(depth);
  if (depth < 1 || depth > rankOf(data) || ShapedType::isDynamicShape(shape) ||
      product(shape) > mostElements)
    return nullptr;
  std::vector<double> entries = draft.elementsOf(indices);
  SmallVector<bool> mask(product(shape), false);
  for (ArrayRef<double> rest = entries; !rest.empty();
       rest = rest.drop_front(depth)) {
    int64_t place = 0;
    for (auto [index, size] : llvm::zip(rest, shape)) {
      if (index < double(-size) || index >= double(size))
        return nullptr;
      place = place * size + int64_t(positiveAxis(int64_t(index), size));
    }
    if (std::exchange(mask[place], true)) {
      draft.decline("an index occurs twice");
      return nullptr;
    }
  }
  return draft.constant(DenseElementsAttr::get(
      RankedTensorType::get(shape, draft.types.getI1Type()),
      ArrayRef<bool>(mask)));
}

static bool putByWhere(Operation *op, Draft &draft) {
  if (!isOpaque(op, "ScatterND") || op->getNumOperands() != 3 ||
      rankOf(op->getOperand(1)) == 0)
    return false;
  if (OpaqueNode(cast<OpaqueOp>(op)).getString("reduction", "none") != "none")
    return draft.decline("it accumulates into its tensor");
  Value data = op->getOperand(0);
  Value indices = op->getOperand(1);
  Value scalar = findUniformSource(op->getOperand(2), draft);
  if (!scalar)
    return draft.decline("it writes more than one value");
  Value mask = isStored(indices) ? buildMask(indices, data, draft)
                                 : findMask(indices, draft);
  if (!mask)
    return false;
  Dims sizes = draft.dimsOf(data);
  Dims covered = draft.dimsOf(mask);
  if (covered != ArrayRef(sizes).take_front(covered.size()))
    return draft.decline("the mask may not have the tensor's shape");
  mask = draft.unsqueeze(
      mask, llvm::to_vector(llvm::seq<int64_t>(covered.size(), sizes.size())));
  return draft.replace(op->getResult(0),
                       draft.add<WhereOp>({mask, scalar, data}));
}

static bool indexByGather(Operation *op, Draft &draft) {
  if (!isOpaque(op, "GatherND") || op->getNumOperands() != 2 ||
      rankOf(op->getOperand(1)) == 0)
    return false;
  Value indices = op->getOperand(1);
  if (shapeOf(indices).back() != 1 ||
      OpaqueNode(cast<OpaqueOp>(op)).getInt("batch_dims", 0) != 0)
    return draft.decline("it indexes more than one axis");
  return draft.replace(
      op->getResult(0),
      draft.add<GatherOp>(
          {op->getOperand(0), draft.squeeze(indices, rankOf(indices) - 1)},
          [](GatherOp gather) { gather.setAxis(0); }));
}

static bool reflectBySlices(Operation *op, Draft &draft) {
  auto pad = dyn_cast<PadOp>(op);
  if (!pad || pad.getKind() != PadKind::Reflect)
    return false;
  std::optional<Extents> pads = draft.listOf(pad.getPads());
  if (!pads)
    return draft.decline("its pads are not constant");
  Value value = pad.getInput();
  Extents sizes = draft.sampleOf(value).value_or(Extents(shapeOf(value)));
  for (auto [axis, size] : llvm::enumerate(sizes)) {
    int64_t before = (*pads)[axis];
    int64_t after = (*pads)[rankOf(pad) + axis];
    if (std::min(before, after) < 0 ||
        (ShapedType::isStatic(size) && std::max(before, after) >= size))
      return draft.decline("a pad is negative, or not smaller than its axis");
    SmallVector<Value> parts;
    if (before > 0)
      parts.push_back(draft.slice(value, axis, before, 0, -1));
    parts.push_back(value);
    if (after > 0)
      parts.push_back(draft.slice(value, axis, -2, -2 - after, -1));
    value = draft.concat(parts, axis);
  }
  return draft.replace(pad, value);
}

/// The largest window of at most 255 elements whose sides divide `kernel`'s.
static Extents findLargestStage(ArrayRef<int64_t> kernel, int64_t room) {
  Extents best(kernel.size(), 1);
  for (int64_t side = 1;
       !kernel.empty() && side <= std::min(kernel.front(), room); ++side) {
    if (kernel.front() % side != 0)
      continue;
    Extents stage = findLargestStage(kernel.drop_front(), room / side);
    stage.insert(stage.begin(), side);
    if (std::pair(product(stage), -llvm::sum_of(stage)) >
        std::pair(product(best), -llvm::sum_of(best)))
      best = stage;
  }
  return best;
}

static bool cascadePool(Operation *op, Draft &draft) {
  constexpr int64_t largestWindow = 255;
  auto pool = dyn_cast<PoolOp>(op);
  if (!pool || pool.getKind() != PoolKind::Average ||
      product(pool.getKernel()) <= largestWindow)
    return false;
  Extents rest(pool.getKernel());
  bool isTiled = pool.getStrides() == ArrayRef(rest) ||
                 shapeOf(pool.getInput()).drop_front(2) == ArrayRef(rest);
  if (!isTiled || !pool.getPads().empty() || !pool.getDilations().empty() ||
      pool.getCeilMode() || pool.getAutoPad() != AutoPad::None)
    return draft.decline("its windows overlap, or it pads or rounds up");
  Value value = pool.getInput();
  while (product(rest) > 1) {
    Extents stage = findLargestStage(rest, largestWindow);
    if (product(stage) == 1)
      return draft.decline("a side of its window has a prime factor above 255");
    value = draft.clone(pool, value, [&](PoolOp copy) {
      copy.setKernel(stage);
      copy.setStrides(stage);
    });
    for (auto [side, taken] : llvm::zip(rest, stage))
      side /= taken;
  }
  return draft.replace(pool, value);
}

Rules listAiCpuRules() {
  using enum Rule::Kind;
  return {{"index-put-to-where", putByWhere, Paying, Rule::Exact, Rule::Ours,
           "Where writes one value under a mask on the AI cores, and unlike a "
           "product with "
           "the mask it keeps NaN and infinity apart."},
          {"index-to-gather", indexByGather, Paying, Rule::Exact, Rule::Ours,
           "Gather indexes one axis on the AI cores."},
          {"reflect-pad-to-slices", reflectBySlices, Paying, Rule::Exact,
           Rule::Ours, "Slices and a Concat reflect on the AI cores."},
          {"cascade-average-pool", cascadePool, Paying, Rule::Rounding,
           Rule::Ours, "Windows of at most 255 elements run on the AI cores."}};
}

} // namespace aoe::rewrite
