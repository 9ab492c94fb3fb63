// Operators that cut tensors apart and join them.

#include "Rules.h"

#include "../../Grouping.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

static bool mergeConcats(Operation *op, Draft &draft) {
  auto outer = dyn_cast<ConcatOp>(op);
  if (!outer)
    return false;
  int64_t axis = axisOf(outer, outer.getAxis());
  SmallVector<Value> parts;
  bool isNested = false;
  for (Value part : outer.getInputs()) {
    auto inner = draft.soleProducer<ConcatOp>(part);
    bool joins = inner && axisOf(inner, inner.getAxis()) == axis;
    llvm::append_range(parts, joins ? ValueRange(inner.getInputs())
                                    : ValueRange(part));
    isNested |= joins;
  }
  return isNested && draft.replace(outer, draft.concat(parts, axis));
}

static bool dropEmptyOperands(Operation *op, Draft &draft) {
  auto concat = dyn_cast<ConcatOp>(op);
  if (!concat)
    return false;
  int64_t axis = axisOf(concat, concat.getAxis());
  SmallVector<Value> parts = llvm::filter_to_vector(
      concat.getInputs(), [&](Value part) { return shapeOf(part)[axis] != 0; });
  return !parts.empty() && parts.size() < op->getNumOperands() &&
         draft.replace(concat, draft.concat(parts, axis));
}

namespace {

struct Bounds {
  Extents starts, ends, axes, steps;
};

/// What a Slice or a Gather takes: one run of one axis.
struct Piece {
  Operation *op;
  int64_t axis, start, count;
};

} // namespace

/// Adds those of `slice`, unless one is not constant or its axis is there
/// already.
static bool addBounds(SliceOp slice, Draft &draft, Bounds &bounds) {
  std::optional<Extents> starts = draft.listOf(slice.getStarts());
  std::optional<Extents> ends = draft.listOf(slice.getEnds());
  if (!starts || !ends)
    return false;
  for (auto [index, start, end] : llvm::enumerate(*starts, *ends)) {
    int64_t axis = slice.getAxes().empty()
                       ? int64_t(index)
                       : axisOf(slice, slice.getAxes()[index]);
    if (llvm::is_contained(bounds.axes, axis))
      return false;
    bounds.starts.push_back(start);
    bounds.ends.push_back(end);
    bounds.axes.push_back(axis);
    bounds.steps.push_back(slice.getSteps().empty() ? 1
                                                    : slice.getSteps()[index]);
  }
  return true;
}

static bool mergeSlices(Operation *op, Draft &draft) {
  auto second = dyn_cast<SliceOp>(op);
  auto first =
      second ? draft.soleProducer<SliceOp>(second.getInput()) : nullptr;
  Bounds bounds;
  if (!first || !addBounds(first, draft, bounds) ||
      !addBounds(second, draft, bounds))
    return false;
  return draft.replace(
      second,
      draft.add<SliceOp>({first.getInput(), draft.list(bounds.starts),
                          draft.list(bounds.ends)},
                         [&](SliceOp slice) {
                           slice.setAxes(bounds.axes);
                           if (bounds.steps != Extents(bounds.steps.size(), 1))
                             slice.setSteps(bounds.steps);
                         }));
}

static std::optional<Piece> readSlice(SliceOp slice, Draft &draft) {
  auto ranges = llvm::expectedToOptional(slice.resolveRanges(
      llvm::map_to_vector<3>(slice->getOperands(), [&](Value operand) {
        return draft.factsOf(operand);
      })));
  if (!ranges)
    return std::nullopt;
  std::optional<Piece> piece;
  for (auto [axis, range, size] :
       llvm::enumerate(*ranges, draft.dimsOf(slice.getInput()))) {
    if (range.step == 1 && range.count == size)
      continue;
    if (piece || range.step != 1 || !range.start.isConstant() ||
        !range.count.isConstant())
      return std::nullopt;
    piece = {slice, int64_t(axis), *range.start.getConstant(),
             *range.count.getConstant()};
  }
  return piece;
}

static std::optional<Piece> readPiece(Operation *op, Draft &draft) {
  if (auto slice = dyn_cast<SliceOp>(op))
    return readSlice(slice, draft);
  auto gather = dyn_cast<GatherOp>(op);
  std::optional<Extents> indices =
      gather ? draft.listOf(gather.getIndices()) : std::nullopt;
  if (!indices || indices->empty() || rankOf(gather.getIndices()) > 1)
    return std::nullopt;
  int64_t axis = axisOf(gather.getInput(), gather.getAxis());
  int64_t size = shapeOf(gather.getInput())[axis];
  if (ShapedType::isDynamic(size))
    return std::nullopt;
  auto start = int64_t(positiveAxis(indices->front(), size));
  for (auto [offset, index] : llvm::enumerate(*indices))
    if (positiveAxis(index, size) != start + offset)
      return std::nullopt;
  return Piece{op, axis, start, int64_t(indices->size())};
}

static bool splitOnce(Operation *op, Draft &draft) {
  std::optional<Piece> first = readPiece(op, draft);
  if (!first || first->start != 0 || first->count == 0)
    return false;
  Value whole = op->getOperand(0);
  std::map<int64_t, Piece> byStart;
  for (Operation *reader : Draft::listReaders(whole))
    if (std::optional<Piece> piece = readPiece(reader, draft);
        piece && piece->axis == first->axis && piece->count > 0)
      byStart.try_emplace(piece->start, *piece);
  SmallVector<Piece> pieces{*first};
  int64_t end = first->count;
  for (; byStart.contains(end); end += pieces.back().count)
    pieces.push_back(byStart.at(end));
  if (pieces.size() < 2 || end != shapeOf(whole)[first->axis])
    return false;
  SmallVector<Value> parts =
      draft.split(whole, first->axis,
                  llvm::map_to_vector(pieces, std::mem_fn(&Piece::count)));
  for (auto [piece, part] : llvm::zip(pieces, parts)) {
    Value old = piece.op->getResult(0);
    draft.replace(old, rankOf(old) < rankOf(whole)
                           ? draft.squeeze(part, piece.axis)
                           : part);
  }
  return true;
}

/// Whether `op` treats each sample of the leading axis alike and by itself.
static bool worksBySample(Operation *op, Value input,
                          ArrayRef<Operation *> chain) {
  if (!isPlain(op) || op->getNumResults() != 1 || !hasStaticShapes(op))
    return false;
  Value result = op->getResult(0);
  if (rankOf(result) < 2 || shapeOf(result).front() != shapeOf(input).front())
    return false;
  auto isBatch = [&](Value operand) {
    return operand == input ||
           llvm::is_contained(chain, operand.getDefiningOp());
  };
  if (isElementwise(op))
    return llvm::all_of(op->getOperands(), [&](Value operand) {
      return isBatch(operand)
                 ? rankOf(operand) == rankOf(result)
                 : isStored(operand) && (rankOf(operand) < rankOf(result) ||
                                         shapeOf(operand).front() == 1);
    });
  if (!isBatch(op->getOperand(0)) ||
      !llvm::all_of(op->getOperands().drop_front(), isStored))
    return false;
  if (auto matmul = dyn_cast<MatMulOp>(op))
    return !matmul.getTransposeA() && rankOf(matmul.getB()) == 2;
  if (isa<SoftmaxOp, LayerNormOp>(op))
    return axisOf(result, op->getAttrOfType<IntegerAttr>("axis").getInt()) > 0;
  return isa<ConvOp, ConvTransposeOp, PoolOp, GlobalPoolOp, BatchNormOp,
             InstanceNormOp>(op);
}

static bool splitBatch(Operation *op, Draft &draft) {
  constexpr size_t variants = 4;
  Value input = op->getOperand(
      isStored(op->getOperand(0)) ? op->getNumOperands() - 1 : 0);
  if (!typeOf(input).hasStaticShape() || rankOf(input) < 2 ||
      shapeOf(input).front() < 2 || !worksBySample(op, input, {}))
    return false;
  Group chain =
      growGroup(op, [&](ArrayRef<Operation *> earlier, Operation *next) {
        return worksBySample(next, input, earlier);
      });
  int64_t largest = 0;
  for (Operation *link : ArrayRef(chain).drop_back())
    largest = std::max(largest, getTensorBytes(typeOf(link->getResult(0))));
  if (2 * largest <= draft.conditions.target.cacheBytes)
    return false;
  int64_t count = int64_t{2} << draft.choose(variants);
  int64_t batch = shapeOf(input).front();
  if (batch % count != 0)
    return false;
  SmallVector<Value> results;
  for (Value part : draft.split(input, 0, Extents(count, batch / count))) {
    DenseMap<Value, Value> copies{{input, part}};
    for (Operation *link : chain) {
      Value copy = draft.clone(
          link, llvm::map_to_vector(link->getOperands(), [&](Value operand) {
            return copies.lookup_or(operand, operand);
          }));
      copies[link->getResult(0)] = copy;
    }
    results.push_back(copies[chain.back()->getResult(0)]);
  }
  return draft.replace(chain.back()->getResult(0), draft.concat(results, 0));
}

Rules listSlicingRules() {
  using enum Rule::Kind;
  return {{"merge-concats", mergeConcats, Tidying, Rule::Exact, Rule::Ours,
           "Nested Concats on one axis are one Concat."},
          {"drop-empty-operands", dropEmptyOperands, Tidying, Rule::Exact,
           Rule::Ours, "An empty operand adds nothing to a Concat."},
          {"merge-slices", mergeSlices, Tidying, Rule::Exact, Rule::Ours,
           "Slices of different axes are one Slice."},
          {"slices-to-split", splitOnce, Paying, Rule::Exact, Rule::Ours,
           "These pieces cover an axis, so one Split gives them all."},
          {"split-batch", splitBatch, Paying, Rule::Rounding, Rule::Ours,
           "With a part of the batch at a time, the chain's tensors stay in "
           "the cache."}};
}

} // namespace aoe::rewrite
