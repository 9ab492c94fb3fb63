// Transposes and changes of format that cancel, or that move nothing.

#include "Rules.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

static bool mergeTransposes(Operation *op, Draft &draft) {
  auto second = dyn_cast<TransposeOp>(op);
  return second && draft.soleProducer<TransposeOp>(second.getInput()) &&
         draft.replace(second,
                       draft.transpose(second.getInput(),
                                       second.getPermutation(rankOf(second))));
}

static bool dropUnitTranspose(Operation *op, Draft &draft) {
  auto transpose = dyn_cast<TransposeOp>(op);
  return transpose &&
         movesOnlyUnitAxes(shapeOf(transpose.getInput()),
                           transpose.getPermutation(rankOf(transpose))) &&
         draft.replace(transpose, draft.reshape(transpose.getInput(),
                                                draft.dimsOf(transpose)));
}

namespace {

/// Moves a transpose up through operators until its inverses cancel it.
class Lifter {
public:
  Lifter(TransposeOp last, Draft &draft, bool (*alsoPasses)(Operation *))
      : order(last.getPermutation(rankOf(last))), draft(draft),
        alsoPasses(alsoPasses) {}

  /// `value` transposed without a new kernel, or null.
  Value lift(Value value) {
    constexpr size_t mostOperators = 32;
    if (!lifted.contains(value) && lifted.size() < mostOperators) {
      lifted[value] = nullptr;
      Value result = liftAnew(value);
      lifted[value] = result;
    }
    return lifted.lookup(value);
  }

  bool hasCancelled = false;
  bool hasPassedOther = false;

private:
  Value liftAnew(Value value) {
    Dims dims = draft.dimsOf(value);
    if (productOf(dims) == 1)
      return value;
    if (isStored(value)) {
      dims.insert(dims.begin(), order.size() - dims.size(), 1);
      return draft.transpose(draft.reshape(value, dims), order);
    }
    Operation *op = draft.producer(value);
    if (!op || dims.size() != order.size())
      return nullptr;
    draft.consume(op);
    if (auto first = dyn_cast<TransposeOp>(op)) {
      hasCancelled = true;
      return draft.transpose(value, order) == first.getInput()
                 ? first.getInput()
                 : Value();
    }
    bool isOther = alsoPasses(op);
    hasPassedOther |= isOther;
    if (auto norm = dyn_cast<BatchNormOp>(op); norm && isOther)
      return liftBatchNorm(norm);
    if (!isOther && !isElementwise(op) && !isa<ConcatOp, ReduceOp>(op))
      return nullptr;
    SmallVector<Value> operands;
    for (Value operand : op->getOperands())
      if (!operands.emplace_back(lift(operand)))
        return nullptr;
    return liftAxes(op, operands);
  }

  int64_t moveAxis(int64_t axis) const {
    return llvm::find(order, int64_t(positiveAxis(axis, order.size()))) -
           order.begin();
  }

  Value liftAxes(Operation *op, ArrayRef<Value> operands) {
    constexpr int64_t firstWithAnyAxis = 13;
    if (auto softmax = dyn_cast<SoftmaxOp>(op)) {
      int64_t axis = moveAxis(softmax.getAxis());
      bool isLast = size_t(axis) + 1 == order.size();
      if (softmax.getTrailing() ||
          (!isLast && draft.conditions.opset < firstWithAnyAxis)) {
        draft.decline(
            "before opset 13, Softmax flattens the axes after its own");
        return nullptr;
      }
      return draft.clone(softmax, operands, [&](SoftmaxOp copy) {
        copy.setAxis(isLast ? -1 : axis);
      });
    }
    if (auto concat = dyn_cast<ConcatOp>(op))
      return draft.concat(operands, moveAxis(concat.getAxis()));
    if (auto reduce = dyn_cast<ReduceOp>(op))
      return draft.clone(reduce, operands, [&](ReduceOp copy) {
        copy.setAxes(llvm::map_to_vector(
            reduce.getAxes(), [&](int64_t axis) { return moveAxis(axis); }));
      });
    return draft.clone(op, operands);
  }

  Value liftBatchNorm(BatchNormOp norm) {
    std::optional<Affine> affine = readBatchNorm(norm, draft);
    Value input = affine ? lift(norm.getInput()) : Value();
    if (!input)
      return nullptr;
    Value scaled =
        draft.binary(BinaryKind::Mul, input,
                     alongAxis(affine->scale, norm, moveAxis(1), draft));
    return draft.binary(BinaryKind::Add, scaled,
                        alongAxis(affine->shift, norm, moveAxis(1), draft));
  }

  Extents order;
  Draft &draft;
  bool (*alsoPasses)(Operation *);
  DenseMap<Value, Value> lifted;
};

} // namespace

/// The path between the transposes must have one of `Through`, if any is given.
template <typename... Through>
static bool cancelTransposes(Operation *op, Draft &draft) {
  auto last = dyn_cast<TransposeOp>(op);
  if (!last || last.getInput().getDefiningOp<TransposeOp>())
    return false;
  Lifter lifter(last, draft, []([[maybe_unused]] Operation *other) {
    return (isa<Through>(other) || ...);
  });
  Value lifted = lifter.lift(last.getInput());
  return lifted && lifter.hasCancelled &&
         lifter.hasPassedOther == (sizeof...(Through) > 0) &&
         draft.replace(last, lifted);
}

static bool mergeTransData(Operation *op, Draft &draft) {
  auto isTransData = [](Operation *kernel) {
    return isa_and_nonnull<KernelOp>(kernel) &&
           getOperatorName(kernel) == "TransData" && getOrigin(kernel) &&
           kernel->getNumResults() == 1;
  };
  Operation *first =
      isTransData(op) ? draft.soleProducer(op->getOperand(0)) : nullptr;
  return isTransData(first) &&
         getOrigin(first).getInputFormats() ==
             getOrigin(op).getOutputFormats() &&
         first->getOperand(0).getType() == op->getResult(0).getType() &&
         draft.replace(op->getResult(0), first->getOperand(0));
}

Rules listTransposeRules() {
  using enum Rule::Kind;
  return {{"merge-transposes", mergeTransposes, Tidying, Rule::Exact,
           Rule::Ours, "Two transposes in a row are one transpose, or none."},
          {"cancel-transposes", cancelTransposes<>, Tidying, Rule::Rounding,
           Rule::Ours,
           "The operators between a transpose and its inverse work in either "
           "order of axes."},
          {"transposed-softmax", cancelTransposes<SoftmaxOp>, Tidying,
           Rule::Rounding, Rule::Ours,
           "Softmax can work along the original axis."},
          {"transposed-batch-norm", cancelTransposes<BatchNormOp>, Tidying,
           Rule::Rounding, Rule::Ours,
           "As a Mul and an Add, BatchNorm can work along any axis."},
          {"drop-unit-transposes", dropUnitTranspose, Tidying, Rule::Exact,
           Rule::Compilers, "Moving axes of size 1 moves no element."},
          {"merge-transdata", mergeTransData, Tidying, Rule::Exact, Rule::Ours,
           "The second TransData undoes the first. Keep the tensor in one "
           "format, as with "
           "torch_npu.npu_format_cast."}};
}

} // namespace aoe::rewrite
