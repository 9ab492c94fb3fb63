// 64-bit arithmetic that 32 bits are proven to do exactly.

#include "Rules.h"

#include "aoe/Dialect/Ascend/OpaqueNode.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {
namespace {

/// Doubles are exact near 32 bits, which is where the bounds matter.
struct Range {
  double low = -INFINITY, high = INFINITY;

  static Range around(ArrayRef<double> values) {
    if (values.empty() ||
        llvm::any_of(values, [](double x) { return std::isnan(x); }))
      return {};
    return {*llvm::min_element(values), *llvm::max_element(values)};
  }
  Range join(Range other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  double getReach() const { return std::max(-low, high); }
  bool isWithin(Range outer) const {
    return low >= outer.low && high <= outer.high;
  }
};

Range rangeOfType(Type element) {
  if (!element.isInteger())
    return {};
  double count = std::ldexp(1.0, int(element.getIntOrFloatBitWidth()));
  return element.isUnsignedInteger() || element.isInteger(1)
             ? Range{0, count - 1}
             : Range{-count / 2, count / 2 - 1};
}

/// Whether each element of the result is one of the first operand's.
bool onlyMoves(Operation *op) {
  return isView(op) || isa<TransposeOp, SliceOp, GatherOp, GatherElementsOp,
                           ExpandOp, TileOp, SplitOp>(op);
}

bool picksExtreme(Operation *op) {
  auto reduce = dyn_cast<ReduceOp>(op);
  return reduce && (reduce.getKind() == ReduceKind::Max ||
                    reduce.getKind() == ReduceKind::Min);
}

/// The operands that carry elements, unlike indices, sizes and conditions.
OperandRange getDataOperands(Operation *op) {
  if (isa<WhereOp>(op))
    return op->getOperands().drop_front();
  return isa<BinaryOp, ConcatOp, MatMulOp>(op) ? op->getOperands()
                                               : op->getOperands().take_front();
}

/// Bounds the elements of integer tensors.
class RangeAnalysis {
public:
  explicit RangeAnalysis(Draft &draft) : draft(draft) {}

  Range of(Value value) {
    constexpr int mostDepth = 200;
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Range widest = rangeOfType(elementOf(value));
    if (depth == mostDepth || !elementOf(value).isInteger())
      return widest;
    ++depth;
    Range range = derive(value);
    --depth;
    // What might not fit its type might wrap around to anything.
    return known[value] = range.isWithin(widest) ? range : widest;
  }

private:
  Range derive(Value value) {
    if (isStored(value))
      return Range::around(draft.elementsOf(value));
    Operation *op = value.getDefiningOp();
    if (!op || !isPlain(op))
      return {};
    Value first = op->getOperand(0);
    if (auto binary = dyn_cast<BinaryOp>(op))
      return combine(binary.getKind(), of(first), of(binary.getRhs()));
    if (auto arg = dyn_cast<ArgOp>(op))
      return {0, sizeOf(first, arg.getAxis()) - 1};
    if (isOpaque(op, "TopK") && value != op->getResult(0))
      return {0,
              sizeOf(first, OpaqueNode(cast<OpaqueOp>(op)).getInt("axis", -1)) -
                  1};
    if (isUnary(op, {UnaryKind::Neg}))
      return {-of(first).high, -of(first).low};
    if (isUnary(op, {UnaryKind::Abs}))
      return {0, of(first).getReach()};
    if (isa<RangeOp>(op))
      return of(first).join(of(op->getOperand(1)));
    if (double terms = countTerms(op); terms > 0)
      return combine(BinaryKind::Mul, of(first), {0, terms});
    if (!onlyMoves(op) && !isa<CastOp, WhereOp, ConcatOp>(op) &&
        !picksExtreme(op))
      return {};
    Range range{INFINITY, -INFINITY};
    for (Value operand : getDataOperands(op))
      range = range.join(of(operand));
    return range;
  }

  /// A dynamic size has no bound.
  static double sizeOf(Value value, int64_t axis) {
    std::optional<size_t> index =
        llvm::expectedToOptional(resolveAxis(axis, rankOf(value)));
    return index && !typeOf(value).isDynamicDim(*index)
               ? double(shapeOf(value)[*index])
               : INFINITY;
  }

  /// How many elements a sum may add up; 0 for any other op.
  double countTerms(Operation *op) {
    Value input = op->getOperand(0);
    if (isOpaque(op, "CumSum") && op->getNumOperands() == 2) {
      std::optional<int64_t> axis =
          draft.factsOf(op->getOperand(1)).getScalar().getConstant();
      return axis ? sizeOf(input, *axis) : INFINITY;
    }
    auto reduce = dyn_cast<ReduceOp>(op);
    if (!reduce || reduce.getKind() != ReduceKind::Sum)
      return 0;
    double terms = 1;
    for (int64_t axis : reduce.getAxes().empty()
                            ? llvm::to_vector(llvm::seq(rankOf(input)))
                            : llvm::to_vector(reduce.getAxes()))
      terms *= sizeOf(input, axis);
    return terms;
  }

  static Range combine(BinaryKind kind, Range x, Range y) {
    switch (kind) {
    case BinaryKind::Add:
      return {x.low + y.low, x.high + y.high};
    case BinaryKind::Sub:
      return {x.low - y.high, x.high - y.low};
    case BinaryKind::Mul:
      return Range::around(
          {x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
    case BinaryKind::Div:
      return {x.low >= 0 && y.low >= 0 ? 0 : -x.getReach(), x.getReach()};
    case BinaryKind::Mod:
      return {std::min(y.low, 0.0), std::max(y.high, 0.0)};
    case BinaryKind::Min:
      return {std::min(x.low, y.low), std::min(x.high, y.high)};
    case BinaryKind::Max:
      return {std::max(x.low, y.low), std::max(x.high, y.high)};
    default:
      return {};
    }
  }

  Draft &draft;
  DenseMap<Value, Range> known;
  int depth = 0;
};

/// Restates the region around `seed` on `narrow` elements.
bool narrowRegion(Operation *seed, Draft &draft, Type narrow,
                  function_ref<bool(Operation *)> belongs) {
  Type wide = elementOf(getDataOperands(seed).front());
  SmallVector<Operation *> ops = growRegion(seed, belongs);
  // The casts that leave the wide type go too, so that the region is compared
  // there.
  for (size_t index = 0, count = ops.size(); index < count; ++index)
    for (Operation *user : ops[index]->getUsers())
      if (isa<CastOp>(user) && isPlain(user) &&
          elementOf(user->getOperand(0)) == wide)
        ops.push_back(user);
  return convertRegion(
      ops, draft,
      [&](OpOperand &operand) {
        Value value = operand.get();
        if (!llvm::is_contained(getDataOperands(operand.getOwner()), value))
          return value;
        auto widening = draft.producer<CastOp>(value);
        return draft.cast(widening ? widening.getInput() : value, narrow);
      },
      [&](Operation *op, ArrayRef<Value> operands) {
        return isa<CastOp>(op)
                   ? draft.cast(operands.front(), elementOf(op->getResult(0)))
                   : draft.clone(op, operands);
      },
      [&](Value converted, Value old) {
        return elementOf(old) == wide ? draft.cast(converted, wide) : converted;
      });
}

bool narrowIntegers(Operation *seed, Draft &draft) {
  auto computes = [](Operation *op) {
    return isa<BinaryOp, ReduceOp, ArgOp>(op) || isOpaque(op, "CumSum") ||
           isUnary(op, {UnaryKind::Neg, UnaryKind::Abs});
  };
  auto readsInt64 = [](Operation *op) {
    return elementOf(getDataOperands(op).front()).isSignlessInteger(64);
  };
  if (!computes(seed) || !readsInt64(seed) ||
      draft.graph.getSymbolic().isShapeArithmetic(seed->getResult(0)))
    return false;
  RangeAnalysis ranges(draft);
  // Without the least integer, no division or negation overflows.
  auto fits = [&](Value value) {
    return ranges.of(value).getReach() <= INT32_MAX;
  };
  auto belongs = [&](Operation *op) {
    return (computes(op) || isa<WhereOp>(op)) && readsInt64(op) &&
           llvm::all_of(getDataOperands(op), fits) &&
           (isa<ArgOp>(op) || fits(op->getResult(0)));
  };
  if (!belongs(seed))
    return false;
  // An Arg's result is an int64 whatever it reads, so it is a region by itself.
  return narrowRegion(
      seed, draft, draft.types.getI32Type(), [&](Operation *op) {
        return !isa<ArgOp>(op) && !isa<ArgOp>(seed) && belongs(op);
      });
}

/// Whether the result needs no more precision than the operands have.
bool selects(Operation *op) {
  using enum UnaryKind;
  return (onlyMoves(op) && op->getNumResults() == 1) ||
         isa<WhereOp, ConcatOp>(op) ||
         isUnary(op, {Neg, Abs, Relu, Floor, Ceil, Round, Sign}) ||
         isBinary(op, {BinaryKind::Min, BinaryKind::Max}) || picksExtreme(op);
}

/// Whether a double holds only values that a float holds too.
bool holdsFloats(Value value, Draft &draft, int depth = 0) {
  constexpr int mostDepth = 12;
  constexpr double largestWhole = 0x1p24;
  if (isStored(value))
    return llvm::all_of(draft.elementsOf(value),
                        [](double x) { return double(float(x)) == x; });
  Operation *op = value.getDefiningOp();
  if (!op || !isPlain(op) || depth == mostDepth)
    return false;
  if (auto widening = dyn_cast<CastOp>(op)) {
    Type from = elementOf(widening.getInput());
    return from.isInteger()
               ? RangeAnalysis(draft).of(widening.getInput()).getReach() <=
                     largestWhole
               : !from.isF64();
  }
  return selects(op) && llvm::all_of(getDataOperands(op), [&](Value operand) {
           return holdsFloats(operand, draft, depth + 1);
         });
}

bool narrowDoubles(Operation *seed, Draft &draft) {
  using enum BinaryKind;
  auto belongs = [&](Operation *op) {
    auto binary = dyn_cast<BinaryOp>(op);
    // These round to the same float by way of a double as they do directly.
    bool roundsOnce =
        (isBinary(op, {Add, Sub, Mul, Div}) ||
         isUnary(op, {UnaryKind::Sqrt})) &&
        llvm::all_of(op->getUsers(), [](Operation *user) {
          return isa<CastOp>(user) && elementOf(user->getResult(0)).isF32();
        });
    return (selects(op) || roundsOnce || isa<ArgOp>(op) ||
            (binary && binary.isComparison())) &&
           elementOf(getDataOperands(op).front()).isF64() &&
           llvm::all_of(getDataOperands(op), [&](Value operand) {
             return holdsFloats(operand, draft);
           });
  };
  return belongs(seed) &&
         narrowRegion(seed, draft, draft.types.getF32Type(), belongs);
}

} // namespace

Rules listNarrowingRules() {
  return {{"int64-to-int32", narrowIntegers, Rule::Paying, Rule::Exact,
           Rule::Ours,
           "Every value here fits 32 bits, in which the AI cores compute."},
          {"fp64-to-fp32", narrowDoubles, Rule::Paying, Rule::Exact, Rule::Ours,
           "In fp32 these give exactly the same results, on the AI cores."}};
}

} // namespace aoe::rewrite
