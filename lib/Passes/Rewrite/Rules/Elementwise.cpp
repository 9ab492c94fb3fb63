// Pairs of elementwise operators that are one.

#include "Rules.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

/// Whether `to` holds every value of `from`.
static bool isLossless(Type from, Type to) {
  if (from == to || from.isInteger(1))
    return true;
  auto real = dyn_cast<FloatType>(to);
  if (auto source = dyn_cast<FloatType>(from))
    return real && APFloat::isRepresentableBy(source.getFloatSemantics(),
                                              real.getFloatSemantics());
  unsigned bits = from.getIntOrFloatBitWidth() - !from.isUnsignedInteger();
  if (real)
    return bits <= real.getFPMantissaWidth();
  return (from.isUnsignedInteger() || !to.isUnsignedInteger()) &&
         bits <= to.getIntOrFloatBitWidth() - !to.isUnsignedInteger();
}

static bool mergeCasts(Operation *op, Draft &draft) {
  auto first =
      isa<CastOp>(op) ? draft.soleProducer<CastOp>(op->getOperand(0)) : nullptr;
  if (!first)
    return false;
  Type from = elementOf(first.getInput());
  Type through = elementOf(first);
  Type to = elementOf(op->getResult(0));
  // An integer that does not fit wraps around, which a float does not.
  bool wouldWrap = from.isInteger() && !through.isInteger() && to.isInteger() &&
                   !to.isInteger(1) && !isLossless(from, to);
  return isLossless(from, through) && !wouldWrap &&
         draft.replace(op->getResult(0), draft.cast(first.getInput(), to));
}

static std::optional<std::pair<double, double>> readBounds(Operation *op) {
  if (!op || !isUnary(op, {UnaryKind::Relu, UnaryKind::Clip}) ||
      !isa<FloatType>(elementOf(op->getResult(0))))
    return std::nullopt;
  auto unary = cast<UnaryOp>(op);
  return unary.getKind() == UnaryKind::Relu
             ? std::pair(0.0, double(INFINITY))
             : std::pair(unary.getAlpha(), unary.getBeta());
}

static bool mergeClips(Operation *op, Draft &draft) {
  auto outer = readBounds(op);
  Operation *first = outer ? draft.soleProducer(op->getOperand(0)) : nullptr;
  auto inner = readBounds(first);
  if (!inner)
    return false;
  double low = std::max(inner->first, outer->first);
  double high = std::min(inner->second, outer->second);
  return low <= high &&
         draft.replace(
             op->getResult(0),
             draft.add<UnaryOp>(first->getOperand(0), [&](UnaryOp clip) {
               clip.setKind(UnaryKind::Clip);
               clip.setAlphaAttr(draft.types.getF32FloatAttr(float(low)));
               clip.setBetaAttr(draft.types.getF32FloatAttr(float(high)));
             }));
}

static bool swapWhere(Operation *op, Draft &draft) {
  Operation *negation =
      isa<WhereOp>(op) ? draft.soleProducer(op->getOperand(0)) : nullptr;
  return negation && isUnary(negation, {UnaryKind::Not}) &&
         draft.replace(
             op->getResult(0),
             draft.add<WhereOp>({negation->getOperand(0), op->getOperand(2),
                                 op->getOperand(1)}));
}

static bool divideDirectly(Operation *op, Draft &draft) {
  if (!isBinary(op, {BinaryKind::Mul}) ||
      !isa<FloatType>(elementOf(op->getResult(0))))
    return false;
  for (auto [value, other] : listOrders(cast<BinaryOp>(op)))
    if (auto inverse = draft.soleProducer<BinaryOp>(other);
        inverse && inverse.getKind() == BinaryKind::Div &&
        draft.scalarOf(inverse.getLhs()) == 1.0 &&
        rankOf(inverse.getLhs()) <= rankOf(inverse.getRhs()))
      return draft.replace(
          op->getResult(0),
          draft.binary(BinaryKind::Div, value, inverse.getRhs()));
  return false;
}

/// The operands of an Add of one stored value, with that one last.
static std::optional<std::pair<Value, Value>> readShift(Operation *op) {
  if (op && isBinary(op, {BinaryKind::Add}) &&
      isa<FloatType>(elementOf(op->getResult(0))))
    for (auto [value, shift] : listOrders(cast<BinaryOp>(op)))
      if (isStored(shift))
        return std::pair(value, shift);
  return std::nullopt;
}

static bool mergeAdds(Operation *op, Draft &draft) {
  constexpr int64_t mostNewElements = 1 << 18;
  auto outer = readShift(op);
  Operation *view = outer ? draft.soleProducer(outer->first) : nullptr;
  bool isReshaped = view && isView(view);
  Operation *first =
      isReshaped ? draft.soleProducer(view->getOperand(0)) : view;
  auto inner = readShift(first);
  if (!inner || draft.dimsOf(inner->first) != draft.dimsOf(first->getResult(0)))
    return false;
  auto [value, shift] = *inner;
  if (isReshaped) {
    // The shift is spread over the axes that it touches, which must stay whole.
    Dims from = draft.dimsOf(value);
    Dims to = draft.dimsOf(outer->first);
    ArrayRef<Dim> spread = ArrayRef(from).take_back(rankOf(shift));
    auto findTail = [&]() -> std::optional<size_t> {
      for (size_t count = 0; count <= to.size(); ++count)
        if (productOf(ArrayRef(to).take_back(count)) == productOf(spread))
          return count;
      return std::nullopt;
    };
    while (!findTail() && spread.size() < from.size())
      spread = ArrayRef(from).take_back(spread.size() + 1);
    if (!findTail() ||
        productOf(spread).getConstant().value_or(INT64_MAX) > mostNewElements)
      return false;
    Extents sizes = llvm::map_to_vector<6>(
        spread, [](const Dim &size) { return size.getConstant().value_or(0); });
    shift = draft.reshape(draft.add<ExpandOp>({shift, draft.list(sizes)}),
                          Dims(ArrayRef(to).take_back(*findTail())));
    SmallVector<Value> operands(view->getOperands());
    operands.front() = value;
    value = draft.clone(view, operands);
  }
  Value sum = draft.binary(BinaryKind::Add, shift, outer->second);
  return typeOf(sum).hasStaticShape() &&
         typeOf(sum).getNumElements() <=
             std::max(mostNewElements,
                      typeOf(outer->second).getNumElements()) &&
         draft.replace(op->getResult(0),
                       draft.binary(BinaryKind::Add, value, sum));
}

Rules listElementwiseRules() {
  using enum Rule::Kind;
  return {{"merge-casts", mergeCasts, Tidying, Rule::Exact, Rule::Ours,
           "The first cast loses nothing, so one cast does the work of both."},
          {"merge-clips", mergeClips, Tidying, Rule::Exact, Rule::Compilers,
           "One Clip keeps both pairs of bounds."},
          {"swap-where", swapWhere, Tidying, Rule::Exact, Rule::Compilers,
           "Swapping the choices spares the Not."},
          {"divide-directly", divideDirectly, Tidying, Rule::Rounding,
           Rule::Compilers, "A product with 1/x is a division."},
          {"merge-adds", mergeAdds, Tidying, Rule::Tentative, Rule::Ours,
           "Two constants are added once, in the model file."}};
}

} // namespace aoe::rewrite
