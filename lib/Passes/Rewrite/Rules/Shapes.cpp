// Constants, views, and operators that do nothing new.

#include "Rules.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

/// The axis of `to` that holds the same runs of elements as `axis` of `from`.
static std::optional<size_t> findSameAxis(ArrayRef<int64_t> from, size_t axis,
                                          ArrayRef<int64_t> to) {
  auto matches = [&](size_t other) {
    return other < to.size() && to[other] == from[axis] &&
           product(to.take_front(other)) == product(from.take_front(axis));
  };
  if (matches(axis))
    return axis;
  for (size_t other = 0; other < to.size(); ++other)
    if (matches(other))
      return other;
  return std::nullopt;
}

static bool freeReshape(Operation *op, Draft &draft) {
  auto reshape = dyn_cast<ReshapeOp>(op);
  if (!reshape || !isStored(reshape.getSizes()))
    return false;
  Dims from = draft.dimsOf(reshape.getInput());
  Dims to = draft.dimsOf(reshape);
  std::optional<Extents> fromSample = draft.sampleOf(reshape.getInput());
  std::optional<Extents> toSample = draft.sampleOf(reshape);
  if (productOf(from).isConstant() || to.empty() || !fromSample || !toSample ||
      product(*toSample) == 0)
    return false;
  // Sizes such as [1, -1] take any batch, and mix its samples. That is a change
  // only if the rest of the model lets another batch through.
  bool losesBatch = !from.front().isConstant() && to.size() > 1 &&
                    to.front() == 1 && fromSample->front() == 1 &&
                    !llvm::is_contained(to, from.front()) &&
                    draft.graph.getSamples().size() == 1;
  if (!typeOf(reshape).hasStaticShape() && !losesBatch)
    return false;
  to.assign(toSample->begin(), toSample->end());
  for (auto [axis, size] : llvm::enumerate(from)) {
    if (size.isConstant())
      continue;
    if (std::optional<size_t> same = findSameAxis(*fromSample, axis, *toSample))
      to[*same] = size;
    else if (axis == 0)
      to[0] = (size * toSample->front()).floorDiv(fromSample->front());
  }
  if (productOf(from) != productOf(to))
    return draft.decline("its sizes do not show which axis is the dynamic one");
  return draft.replace(
      reshape, draft.reshape(reshape.getInput(), to, /*failsIfEmpty=*/true));
}

static int64_t countBytes(ValueRange values) {
  int64_t bytes = 0;
  for (Value value : values)
    bytes += typeOf(value).hasStaticShape() ? getTensorBytes(typeOf(value)) : 0;
  return bytes;
}

/// Whether the same operands always give the same results.
static bool isRepeatable(Operation *op) {
  if (auto kernel = dyn_cast<KernelOp>(op))
    return kernel.getOpType() == "TransData";
  auto opaque = dyn_cast<OpaqueOp>(op);
  return !opaque || (hasKernel(opaque) && opaque.getOpType() != "Dropout");
}

static bool foldConstant(Operation *op, Draft &draft) {
  constexpr int64_t mostGrowth = 1 << 20;
  Value first = op->getResult(0);
  if (std::optional<Extents> values = draft.listOf(first);
      values && op->getNumResults() == 1)
    return draft.replace(
        first, draft.constant(elementsFromIntegers(
                   cast<RankedTensorType>(first.getType()), *values)));
  // A quantised weight must reach the compiler as it is.
  if (!llvm::all_of(op->getOperands(), isStored) ||
      isa<DequantizeOp, KernelOp>(op) || isOpaque(op, "DequantizeLinear") ||
      !isRepeatable(op))
    return false;
  if (countBytes(op->getResults()) - countBytes(op->getOperands()) > mostGrowth)
    return draft.decline("its result would add more than 1 MiB to the model");
  for (auto [old, folded] :
       llvm::zip(op->getResults(), draft.cloneAll(op, op->getOperands())))
    draft.replace(old, folded);
  return true;
}

static Value findNeutralOperand(BinaryOp op, Draft &draft) {
  using enum BinaryKind;
  for (auto [value, other] : listOrders(op))
    if (std::optional<double> number = draft.scalarOf(other);
        (number == 0.0 && isBinary(op, {Add, Sub})) ||
        (number == 1.0 && isBinary(op, {Mul, Div, Pow})))
      return value;
  return nullptr;
}

/// The operand that `op` gives back, provided that their types are the same.
static Value findUnchangedOperand(Operation *op, Draft &draft) {
  auto firstIf = [&](bool holds) {
    return holds ? op->getOperand(0) : Value();
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case<CastOp, ExpandOp, TileOp>([&](auto) { return firstIf(true); })
      .Case([&](UnaryOp unary) {
        return firstIf(unary.getKind() == UnaryKind::Identity);
      })
      .Case([&](BinaryOp binary) { return findNeutralOperand(binary, draft); })
      .Case([&](ConcatOp) { return firstIf(op->getNumOperands() == 1); })
      .Case([&](SplitOp) { return firstIf(op->getNumResults() == 1); })
      .Case([&](SliceOp slice) {
        return firstIf(llvm::all_of(slice.getSteps(),
                                    [](int64_t step) { return step == 1; }));
      })
      .Case([&](PadOp pad) {
        return firstIf(draft.listOf(pad.getPads()) ==
                       Extents(2 * rankOf(pad), 0));
      })
      .Case([&](TransposeOp transpose) {
        return firstIf(
            llvm::is_sorted(transpose.getPermutation(rankOf(transpose))));
      })
      .Case([&](WhereOp where) {
        std::optional<double> condition = getSplatValue(where.getCondition());
        return condition ? op->getOperand(*condition != 0 ? 1 : 2) : Value();
      })
      .Default([&](Operation *) { return firstIf(isView(op)); });
}

static bool dropIdentity(Operation *op, Draft &draft) {
  Value operand = findUnchangedOperand(op, draft);
  Value result = op->getResult(0);
  return operand && elementOf(operand) == elementOf(result) &&
         draft.dimsOf(operand) == draft.dimsOf(result) &&
         draft.replace(result, operand);
}

static bool computeTheSame(Operation *lhs, Operation *rhs) {
  auto areEqual = [](Value left, Value right) {
    return left == right ||
           (isStored(left) && isStored(right) && getConstantElements(left) &&
            getConstantElements(left) == getConstantElements(right));
  };
  return lhs->getName() == rhs->getName() &&
         lhs->getBlock() == rhs->getBlock() &&
         llvm::equal(lhs->getOperands(), rhs->getOperands(), areEqual) &&
         lhs->getResultTypes() == rhs->getResultTypes() &&
         lhs->getPropertiesAsAttribute() == rhs->getPropertiesAsAttribute() &&
         getOrigin(lhs) == getOrigin(rhs);
}

static bool shareDuplicate(Operation *op, Draft &draft) {
  auto pivot = llvm::find_if_not(op->getOperands(), isStored);
  // Each output needs a node of its own anyway.
  if (pivot == op->getOperands().end() || !isRepeatable(op) ||
      llvm::any_of(op->getUsers(), llvm::IsaPred<func::ReturnOp>))
    return false;
  for (Operation *twin : (*pivot).getUsers()) {
    if (twin == op || !computeTheSame(twin, op) || !twin->isBeforeInBlock(op) ||
        !draft.producer(twin->getResult(0)))
      continue;
    for (auto [old, kept] : llvm::zip(op->getResults(), twin->getResults()))
      draft.replace(old, kept);
    return true;
  }
  return false;
}

static bool foldShapeArithmetic(Operation *op, Draft &draft) {
  auto reshape = dyn_cast<ReshapeOp>(op);
  if (!reshape || isStored(reshape.getSizes()))
    return false;
  std::optional<Dims> sizes = draft.factsOf(reshape.getSizes()).values;
  if (!sizes || llvm::any_of(*sizes, std::mem_fn(&Dim::isUnknown)))
    return false;
  return draft.replace(reshape,
                       draft.reshape(reshape.getInput(), draft.dimsOf(reshape),
                                     llvm::is_contained(*sizes, Dim(-1))));
}

static bool mergeReshapes(Operation *op, Draft &draft) {
  Operation *first =
      isView(op) ? draft.soleProducer(op->getOperand(0)) : nullptr;
  if (!first || !isView(first))
    return false;
  // A baked Reshape is a promise about the sizes, and not only a view.
  Dims sizes = draft.dimsOf(op->getResult(0));
  return productOf(draft.dimsOf(first->getOperand(0))) == productOf(sizes) &&
         draft.replace(op->getResult(0),
                       draft.reshape(first->getOperand(0), sizes));
}

Rules listShapeRules() {
  using enum Rule::Kind;
  return {{"free-reshapes", freeReshape, Tidying, Rule::Exact, Rule::Ours,
           "The Reshape had a batch or a length baked in, and now takes it "
           "from its input."},
          {"fold-constants", foldConstant, Tidying, Rule::Exact,
           Rule::Compilers,
           "The result is the same in every run, so the model stores it."},
          {"drop-identities", dropIdentity, Tidying, Rule::Exact,
           Rule::Compilers, "The operator gives back its operand."},
          {"fold-shape-arithmetic", foldShapeArithmetic, Tidying, Rule::Exact,
           Rule::Compilers,
           "A constant with 0 or -1 states these sizes for every input."},
          {"share-duplicates", shareDuplicate, Tidying, Rule::Exact,
           Rule::Compilers, "An earlier operator computes the same."},
          {"merge-reshapes", mergeReshapes, Tidying, Rule::Exact,
           Rule::Compilers, "Two changes of shape in a row are one, or none."}};
}

} // namespace aoe::rewrite
