#include "Grouping.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/MatMulShape.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Passes/PassSupport.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe {
#define GEN_PASS_DEF_SUGGESTREWRITES
#include "aoe/Passes/Passes.h.inc"

namespace {

/// Runs the rules over one graph's operators that need a kernel.
class Advisor {
public:
  Advisor(const Target &target, MLIRContext *context)
      : target(target), traits(target.getTraits()), builder(context) {}

  SmallVector<Attribute> advise(ArrayRef<Operation *> operators) {
    if (traits.hasAiCpu)
      narrowWideTypes(operators);
    for (Operation *op : operators) {
      mergeTransposes(op);
      mergeCasts(op);
    }
    mergeSiblingMatMuls(operators);
    alignMatMuls(operators);
    return suggestions;
  }

private:
  void suggest(StringRef rule, ArrayRef<Operation *> ops, double savingUs,
               StringRef message) {
    if (ops.empty())
      return;
    SmallVector<Attribute> names;
    for (Operation *op : ops)
      names.push_back(builder.getStringAttr(getNodeNames(op).front()));
    suggestions.push_back(SuggestionAttr::get(
        builder.getContext(), rule, builder.getArrayAttr(names),
        toNanoseconds(savingUs), message));
  }

  /// The saving when the kernel that produces `value` merges into its reader.
  double savingOfMerging(Value value) const {
    return typeOf(value).hasStaticShape()
               ? target.predictLaunchUs() + predictHandoverUs(target, value)
               : 0;
  }

  void narrowWideTypes(ArrayRef<Operation *> operators) {
    Group integers;
    Group floats;
    for (Operation *op : operators) {
      if (isa<CastOp>(op) || op->getNumOperands() == 0)
        continue;
      Type element = typeOf(op->getOperand(0)).getElementType();
      if (element.isInteger(64) &&
          isa<UnaryOp, BinaryOp, ReduceOp, ArgOp, MatMulOp>(op))
        integers.push_back(op);
      if (element.isF64())
        floats.push_back(op);
    }
    suggest("int64-to-int32", integers, 0,
            "Arithmetic on int64 may run on the much slower AI CPU. Use int32 "
            "where the values fit.");
    suggest(
        "fp64-to-fp32", floats, 0,
        "The AI cores have no fp64, so these run on the much slower AI CPU. "
        "Use fp32 if the loss of precision is acceptable.");
  }

  void mergeTransposes(Operation *op) {
    auto first = isa<TransposeOp>(op)
                     ? op->getOperand(0).getDefiningOp<TransposeOp>()
                     : nullptr;
    if (first && first->hasOneUse())
      suggest("merge-transposes", {first, op}, savingOfMerging(first),
              "Two transposes in a row are one transpose, or none.");
  }

  /// Chains of casts are one kernel already, so this saves only arithmetic.
  void mergeCasts(Operation *op) {
    auto first =
        isa<CastOp>(op) ? op->getOperand(0).getDefiningOp<CastOp>() : nullptr;
    if (!first || !first->hasOneUse())
      return;
    Type from = typeOf(first.getInput()).getElementType();
    Type through = first.getType().getElementType();
    bool areAlike = (isa<FloatType>(from) && isa<FloatType>(through)) ||
                    (from.isSignlessInteger() && through.isSignlessInteger());
    if (from == through || (areAlike && from.getIntOrFloatBitWidth() <
                                            through.getIntOrFloatBitWidth()))
      suggest(
          "merge-casts", {first, op}, 0,
          "The first cast loses nothing, so one cast does the work of both.");
  }

  void mergeSiblingMatMuls(ArrayRef<Operation *> operators) {
    llvm::MapVector<Value, Group> byInput;
    for (Operation *op : operators)
      if (auto matmul = dyn_cast<MatMulOp>(op);
          matmul && !matmul.getTransposeA() && isFixed(matmul.getB()) &&
          typeOf(matmul.getB()).hasRank() && shapeOf(matmul.getB()).size() == 2)
        byInput[matmul.getA()].push_back(op);
    for (const auto &[input, siblings] : byInput) {
      if (siblings.size() < 2)
        continue;
      // The merged product saves launches and reads, but needs a Split after
      // it.
      double saving =
          double(siblings.size() - 1) * (target.predictLaunchUs() +
                                         predictHandoverUs(target, input) / 2) -
          target.predictLaunchUs();
      for (Operation *sibling : siblings)
        saving -= predictHandoverUs(target, sibling->getResult(0));
      suggest("merge-sibling-matmuls", siblings,
              typeOf(input).hasStaticShape() ? std::max(saving, 0.0) : 0,
              "These products share their input. Concatenate their weights "
              "into one product, "
              "and split its result.");
    }
  }

  void alignMatMuls(ArrayRef<Operation *> operators) {
    int64_t alignment = traits.matrixAlignment;
    std::map<int64_t, Group> bySize;
    for (Operation *op : operators) {
      auto matmul = dyn_cast<MatMulOp>(op);
      if (!matmul || !hasStaticShapes(op))
        continue;
      MatMulShape shape(matmul, shapeOf(matmul.getA()), shapeOf(matmul.getB()));
      // Only an unaligned contiguous axis forces a conversion of the operand.
      for (int64_t size : std::set{shape.transposeA ? shape.m : shape.k,
                                   shape.transposeB ? shape.k : shape.n})
        if (size > alignment && size % alignment != 0)
          bySize[size].push_back(op);
    }
    for (const auto &[size, ops] : bySize)
      suggest("pad-to-cube", ops, 0,
              fmt::format("An axis of {} is no multiple of {}, so an operand "
                          "is converted before "
                          "each product. Pad it to {}, and mask or cut the "
                          "padding before any "
                          "softmax or reduction.",
                          size, alignment, roundUp(size, alignment)));
  }

  const Target &target;
  TargetTraits traits;
  Builder builder;
  SmallVector<Attribute> suggestions;
};

class SuggestRewrites : public impl::SuggestRewritesBase<SuggestRewrites> {
public:
  using Base::Base;

  void runOnOperation() override {
    auto adviseAll = [&](Target &hardware, ArrayRef<Graph> graphs) -> Error {
      for (Graph graph : graphs) {
        AOE_TRY(Group operators, listKernelOperators(graph));
        setListAttribute(graph, attr::suggestions,
                         Advisor(hardware, &getContext()).advise(operators));
      }
      return Error::success();
    };
    if (failed(withTarget(getOperation(), target, {threads, socConfig},
                          adviseAll)))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace aoe
