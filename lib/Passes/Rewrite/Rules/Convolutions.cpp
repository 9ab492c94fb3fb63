// Convolutions, and what can be folded into the weights of a product.

#include "Rules.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

constexpr double largestHalf = 65504;

static Extents orElse(ArrayRef<int64_t> list, size_t count, int64_t fallback) {
  return list.empty() ? Extents(count, fallback) : Extents(list);
}

/// The importer leaves out a list of defaults, and so must we.
static Extents unlessAll(int64_t fallback, const Extents &list) {
  return list == Extents(list.size(), fallback) ? Extents() : list;
}

static bool foldPad(Operation *op, Draft &draft) {
  auto conv = dyn_cast<ConvOp>(op);
  auto pad = conv ? draft.soleProducer<PadOp>(conv.getInput()) : nullptr;
  std::optional<Extents> added =
      pad ? draft.listOf(pad.getPads()) : std::nullopt;
  if (!added || pad.getKind() != PadKind::Constant ||
      conv.getAutoPad() != AutoPad::None ||
      (pad.getValue() && draft.scalarOf(pad.getValue()) != 0.0))
    return false;
  size_t rank = rankOf(conv);
  Extents pads = orElse(conv.getPads(), 2 * (rank - 2), 0);
  for (auto [index, count] : llvm::enumerate(*added)) {
    if (count < 0 || (index % rank < 2 && count > 0))
      return false;
    if (count > 0)
      pads[index / rank * (rank - 2) + index % rank - 2] += count;
  }
  return draft.replace(
      conv,
      draft.clone(conv, {pad.getInput(), conv.getFilter(), conv.getBias()},
                  [&](ConvOp copy) { copy.setPads(unlessAll(0, pads)); }));
}

namespace {

/// A product, and the axes of its result and of its weights that are channels.
struct Channels {
  Operation *product;
  int64_t resultAxis, weightAxis;
  bool takesBias;

  int64_t count() const { return shapeOf(product->getResult(0))[resultAxis]; }
};

} // namespace

static std::optional<Channels> readChannels(Value value, Draft &draft) {
  Operation *op = draft.producer(value);
  if (!op || !isa<FloatType>(elementOf(value)) ||
      elementOf(op->getOperand(0)) != elementOf(value))
    return std::nullopt;
  std::optional<Channels> channels;
  if (isa<ConvOp>(op))
    channels = {op, 1, 0, true};
  if (auto conv = dyn_cast<ConvTransposeOp>(op); conv && conv.getGroups() == 1)
    channels = {op, 1, 1, true};
  if (auto matmul = dyn_cast<MatMulOp>(op);
      matmul && rankOf(matmul.getB()) == 2)
    channels = {op, rankOf(value) - 1, !matmul.getTransposeB(),
                rankOf(value) == 2};
  return channels && ShapedType::isStatic(channels->count()) ? channels
                                                             : std::nullopt;
}

/// Replaces `old`, which is `affine` of the product's result.
static bool foldAffine(const Channels &channels, Affine affine, Value old,
                       Draft &draft) {
  Operation *op = channels.product;
  auto fitsHalf = [](double x) { return std::abs(x) <= largestHalf; };
  bool scales = llvm::any_of(affine.scale, [](double x) { return x != 1; });
  bool hasBias = op->getNumOperands() > 2 ||
                 llvm::any_of(affine.shift, [](double x) { return x != 0; });
  if (hasBias && !channels.takesBias)
    return false;
  draft.consume(op);
  Value weights = op->getOperand(1);
  if (scales)
    weights = draft.binary(
        BinaryKind::Mul, weights,
        alongAxis(affine.scale, weights, channels.weightAxis, draft));
  if (op->getNumOperands() > 2)
    for (auto [shift, scale, bias] : llvm::zip(
             affine.shift, affine.scale, draft.elementsOf(op->getOperand(2))))
      shift += scale * bias;
  if (!llvm::all_of(affine.shift, fitsHalf) ||
      (scales && isStored(weights) &&
       !llvm::all_of(draft.elementsOf(weights), fitsHalf)))
    return draft.decline("a folded weight would not fit fp16");
  Value bias =
      hasBias ? draft.constant(channels.count(), old, affine.shift) : Value();
  return draft.replace(old,
                       draft.clone(op, {op->getOperand(0), weights, bias}));
}

static bool hasStoredWeights(Operation *product) {
  return llvm::all_of(product->getOperands().drop_front(), isStored);
}

static bool foldBatchNorm(Operation *op, Draft &draft) {
  auto norm = dyn_cast<BatchNormOp>(op);
  std::optional<Channels> channels =
      norm ? readChannels(norm.getInput(), draft) : std::nullopt;
  if (!channels || channels->resultAxis != 1)
    return false;
  std::optional<Affine> affine = readBatchNorm(norm, draft);
  if (!affine || !hasStoredWeights(channels->product))
    return draft.decline("the weights or the statistics are not constant");
  return foldAffine(*channels, *affine, norm, draft);
}

static bool foldScaleOrShift(Operation *op, Draft &draft) {
  using enum BinaryKind;
  if (!isBinary(op, {Add, Sub, Mul, Div}))
    return false;
  auto binary = cast<BinaryOp>(op);
  for (auto [value, numbers] : listOrders(binary)) {
    std::optional<Channels> channels = isStored(numbers) && value.hasOneUse()
                                           ? readChannels(value, draft)
                                           : std::nullopt;
    if (!channels || !hasStoredWeights(channels->product) ||
        rankOf(numbers) > rankOf(value))
      continue;
    int64_t count = typeOf(numbers).getNumElements();
    int64_t axis = channels->resultAxis - (rankOf(value) - rankOf(numbers));
    bool shifts = isBinary(op, {Add, Sub});
    if ((count != 1 && (axis < 0 || shapeOf(numbers)[axis] != count ||
                        count != channels->count())) ||
        (shifts && !channels->takesBias))
      continue;
    std::vector<double> given = draft.elementsOf(numbers);
    Affine affine{std::vector<double>(channels->count(), 1),
                  std::vector<double>(channels->count(), 0)};
    for (auto [index, entry] :
         llvm::enumerate(shifts ? affine.shift : affine.scale))
      entry = applyBinary(binary.getKind(), entry, given[index % count]);
    return foldAffine(*channels, affine, binary, draft);
  }
  return false;
}

static bool isConv1d(Operation *op) {
  return isa<ConvOp>(op) && rankOf(op->getResult(0)) == 3;
}

static Value widenWindow(ConvOp conv, ArrayRef<Value> operands, Draft &draft) {
  return draft.clone(conv, operands, [&](ConvOp copy) {
    if (!conv.getStrides().empty())
      copy.setStrides(ArrayRef<int64_t>{1, conv.getStrides()[0]});
    if (!conv.getDilations().empty())
      copy.setDilations(ArrayRef<int64_t>{1, conv.getDilations()[0]});
    if (!conv.getPads().empty())
      copy.setPads(
          ArrayRef<int64_t>{0, conv.getPads()[0], 0, conv.getPads()[1]});
  });
}

static bool liftConv1d(Operation *seed, Draft &draft) {
  if (!isConv1d(seed))
    return false;
  SmallVector<Operation *> ops = growRegion(seed, [](Operation *op) {
    return (isa<ConvOp, BatchNormOp>(op) || isElementwise(op)) &&
           rankOf(op->getResult(0)) == 3;
  });
  // One convolution alone keeps its two changes of format either way.
  if (llvm::count_if(ops, isConv1d) < 2)
    return false;
  return convertRegion(
      ops, draft,
      [&](OpOperand &operand) {
        int64_t rank = rankOf(operand.get());
        bool isPerChannel = !isElementwise(operand.getOwner()) && rank == 1;
        return rank < 2 || isPerChannel
                   ? operand.get()
                   : draft.unsqueeze(operand.get(), rank - 1);
      },
      [&](Operation *op, ArrayRef<Value> operands) {
        return isConv1d(op) ? widenWindow(cast<ConvOp>(op), operands, draft)
                            : draft.clone(op, operands);
      },
      [&](Value converted, Value) { return draft.squeeze(converted, 2); });
}

static bool splitLargeKernel(Operation *op, Draft &draft) {
  constexpr int64_t longestSide = 192;
  auto conv = dyn_cast<ConvOp>(op);
  if (!conv || !isStored(conv.getFilter()))
    return false;
  ArrayRef<int64_t> sides = shapeOf(conv.getFilter()).drop_front(2);
  int64_t spatial = llvm::max_element(sides) - sides.begin();
  int64_t side = sides[spatial];
  if (side <= longestSide)
    return false;
  if (conv.getAutoPad() != AutoPad::None)
    return draft.decline("its padding is automatic");
  Extents pads = orElse(conv.getPads(), 2 * sides.size(), 0);
  int64_t axis = spatial + 2;
  int64_t dilation = orElse(conv.getDilations(), sides.size(), 1)[spatial];
  Value padded =
      draft.pad(conv.getInput(), axis, std::exchange(pads[spatial], 0),
                std::exchange(pads[sides.size() + spatial], 0));
  int64_t length = ceilDiv(side, ceilDiv(side, longestSide));
  Value sum;
  for (int64_t start = 0; start < side; start += length) {
    int64_t end = std::min(start + length, side);
    Value image =
        draft.slice(padded, axis, start * dilation,
                    end == side ? INT64_MAX : (end - side) * dilation);
    Value part =
        draft.clone(conv,
                    {image, draft.slice(conv.getFilter(), axis, start, end),
                     sum ? Value() : conv.getBias()},
                    [&](ConvOp copy) { copy.setPads(unlessAll(0, pads)); });
    sum = sum ? draft.binary(BinaryKind::Add, sum, part) : part;
  }
  return draft.replace(conv, sum);
}

static bool swapImageAxes(Operation *op, Draft &draft) {
  constexpr int64_t tooWide = 20000;
  constexpr int64_t swapped[] = {0, 1, 3, 2};
  auto conv = dyn_cast<ConvOp>(op);
  std::optional<Extents> image =
      conv ? draft.sampleOf(conv.getInput()) : std::nullopt;
  if (!image || image->size() != 4 || (*image)[3] < tooWide ||
      (*image)[2] >= tooWide)
    return false;
  auto swapPairs = [](ArrayRef<int64_t> list) {
    Extents result(list);
    for (size_t index = 0; index + 1 < result.size(); index += 2)
      std::swap(result[index], result[index + 1]);
    return result;
  };
  Value turned =
      draft.clone(conv,
                  {draft.transpose(conv.getInput(), swapped),
                   draft.transpose(conv.getFilter(), swapped), conv.getBias()},
                  [&](ConvOp copy) {
                    copy.setStrides(swapPairs(conv.getStrides()));
                    copy.setDilations(swapPairs(conv.getDilations()));
                    copy.setPads(swapPairs(conv.getPads()));
                  });
  return draft.replace(conv, draft.transpose(turned, swapped));
}

static bool mergeSiblingConvs(Operation *op, Draft &draft) {
  auto first = dyn_cast<ConvOp>(op);
  if (!first || first.getGroups() != 1 || !hasStoredWeights(op))
    return false;
  SmallVector<Operation *> siblings = Draft::listReaders(first.getInput());
  llvm::erase_if(siblings, [&](Operation *other) {
    return !isa<ConvOp>(other) || !hasStoredWeights(other) ||
           other->getPropertiesAsAttribute() !=
               op->getPropertiesAsAttribute() ||
           shapeOf(other->getOperand(1)).drop_front() !=
               shapeOf(first.getFilter()).drop_front();
  });
  if (siblings.size() < 2 || siblings.front() != op)
    return false;
  int64_t alignment =
      draft.conditions.target.matrixAlignment *
      (getElementBytes(elementOf(first.getInput())) == 1 ? 2 : 1);
  SmallVector<Value> filters;
  SmallVector<Value> biases;
  Extents sizes;
  for (Operation *sibling : siblings) {
    auto conv = cast<ConvOp>(sibling);
    sizes.push_back(shapeOf(conv.getFilter()).front());
    if (sizes.back() % alignment != 0)
      return draft.decline(fmt::format("{} channels are no multiple of {}",
                                       sizes.back(), alignment));
    filters.push_back(conv.getFilter());
    biases.push_back(conv.getBias() ? conv.getBias()
                                    : draft.constant(sizes.back(), conv, 0));
  }
  Value merged = draft.clone(first, {first.getInput(), draft.concat(filters, 0),
                                     draft.concat(biases, 0)});
  for (auto [sibling, part] :
       llvm::zip(siblings, draft.split(merged, 1, sizes)))
    draft.replace(sibling->getResult(0), part);
  return true;
}

Rules listConvolutionRules() {
  using enum Rule::Kind;
  return {
      {"fold-pad", foldPad, Tidying, Rule::Rounding, Rule::Compilers,
       "A convolution pads with zeros by itself."},
      {"fold-batch-norm", foldBatchNorm, Tidying, Rule::Rounding,
       Rule::Compilers,
       "The product's weights and bias can hold the BatchNorm."},
      {"fold-scale-shift", foldScaleOrShift, Tidying, Rule::Rounding,
       Rule::Compilers,
       "The product's weights and bias can hold a factor or a term for each "
       "channel."},
      {"conv1d-to-conv2d", liftConv1d, Paying, Rule::Rounding, Rule::Assumed,
       "In two dimensions, these operators need no TransData between them."},
      {"split-large-kernel", splitLargeKernel, Paying, Rule::Rounding,
       Rule::Assumed,
       "A kernel side above 192 is slow, and is a sum of shorter ones."},
      {"swap-image-axes", swapImageAxes, Paying, Rule::Rounding, Rule::Assumed,
       "An image 20,000 or more wide is slow, and one as tall is not."},
      {"merge-sibling-convs", mergeSiblingConvs, Paying, Rule::Rounding,
       Rule::Compilers,
       "These convolutions share their input, so one reads it for all."}};
}

} // namespace aoe::rewrite
