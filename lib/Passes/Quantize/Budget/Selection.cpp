#include "Selection.h"

#include "../../Shapes/Simplify.h"
#include "../Preparation.h"

#include "aoe/Passes/Quantize/Frontier.h"
#include "aoe/Support/Progress.h"

using namespace mlir;

namespace aoe::quantize {
namespace {

SmallVector<Layer> listPlainLayers(const Choice &choice) {
  return llvm::map_to_vector(choice, std::mem_fn(&Candidate::plain));
}

/// Up to `count` of `parts`, evenly spaced, because files may be sorted by
/// their class.
std::vector<size_t> spreadOut(ArrayRef<size_t> parts, size_t count) {
  count = std::min(count, parts.size());
  std::vector<size_t> chosen;
  for (size_t index = 0; index < count; ++index)
    chosen.push_back(parts[(2 * index + 1) * parts.size() / (2 * count)]);
  return chosen;
}

/// The time with `choice` in int8, and with the Mul of smoothing before each
/// of `multiplied` that has one.
Expected<double> predictSmoothedUs(const SelectionContext &context,
                                   const Choice &choice,
                                   const Choice &multiplied) {
  GraphCopy copy(context.graph);
  for (Candidate &each : context.candidates)
    if (each.unsmoothedInput && !llvm::is_contained(multiplied, &each)) {
      Operation *op = copy.mapping.lookup(each.layer.op);
      op->setOperand(0, copy.mapping.lookup(each.unsmoothedInput));
      op->setOperand(1, copy.mapping.lookup(each.unsmoothedWeights));
    }
  eraseUnused(copy.graph);
  SmallVector<Layer> layers;
  for (const Candidate *each : choice) {
    AOE_TRY(layers.emplace_back(), copy.findLayer(each->layer));
  }
  AOE_TRY(auto prices,
          Int8Prices::create(copy.graph, context.types, context.target));
  return prices->predictUs(layers);
}

/// Takes the time of each Mul of smoothing from the savings of its readers.
Error chargeSmoothing(const SelectionContext &context) {
  Choice chosen = listChosen(context.candidates);
  llvm::MapVector<Value, Choice> readersOfMul;
  for (Candidate *each : chosen)
    if (each->unsmoothedInput)
      readersOfMul[each->layer.getInput()].push_back(each);
  if (readersOfMul.empty())
    return Error::success();
  AOE_TRY(double withAllUs, predictSmoothedUs(context, chosen, chosen));
  for (const auto &[product, readers] : readersOfMul) {
    // The readers still share an AscendQuant, so only the Mul is priced.
    Choice others = llvm::filter_to_vector(chosen, [&](Candidate *each) {
      return !llvm::is_contained(readers, each);
    });
    AOE_TRY(double withoutUs, predictSmoothedUs(context, chosen, others));
    double savingUs = 0;
    for (Candidate *each : readers) {
      *each->outcome->savingUs -=
          (withAllUs - withoutUs) / double(readers.size());
      savingUs += *each->outcome->savingUs;
    }
    if (savingUs <= 0 && !context.settings.options.allLayers)
      for (Candidate *each : readers)
        each->outcome->decision = Decision::Slower;
  }
  return Error::success();
}

class BudgetSearch {
public:
  BudgetSearch(Choice all, const SelectionContext &context,
               const Runner &runner)
      : all(std::move(all)), context(context),
        options(context.settings.options), outcome(context.outcome),
        runner(runner) {}

  Error run() {
    AOE_CHECK(prepareJudge());
    AOE_TRY(bool fits, tryChoice(all));
    outcome.error = outcome.measured.back().error;
    if (fits || options.allLayers)
      return estimateOthers();
    AOE_CHECK(measureEachAlone(context.graph, runner, context.data,
                               chooseProbes(), all));
    AOE_CHECK(estimateOthers());
    return fallBack();
  }

private:
  Error prepareJudge() {
    constexpr size_t inSampleParts = 4;
    if (!options.evaluator.empty())
      return runEvaluator(context.graph, {}, context.target, options)
          .moveInto(floatScore);
    const DataSplit &split = context.split;
    Metric metric = context.settings.metric;
    AOE_TRY(judge, OutputJudge::create(
                       context.graph, runner, context.data,
                       split.heldOut.empty()
                           ? spreadOut(split.calibration, inSampleParts)
                           : split.heldOut,
                       metric));
    if (options.allLayers)
      return Error::success();
    if (split.heldOut.empty())
      outcome.warnings.push_back(message("quantize:nothing-held-out"));
    if (metric == Metric::Top1 && options.maxError > 0 &&
        double(judge->countAnswers()) * options.maxError < 1)
      outcome.warnings.push_back(message(
          "quantize:few-answers", judge->countAnswers(), options.maxError));
    return Error::success();
  }

  /// Records the choice, and returns whether it is within the budget.
  Expected<bool> tryChoice(const Choice &choice) {
    MeasuredError measured;
    if (judge) {
      AOE_TRY(measured, judge->measure(choice));
    } else {
      AOE_TRY(double score,
              runEvaluator(context.graph, choice, context.target, options));
      measured.error = floatScore - score;
    }
    AOE_TRY(double timeUs, predictSmoothedUs(context, choice, choice));
    outcome.measured.push_back(
        {int64_t(choice.size()), timeUs, measured.error});
    // A score of 0.89 after 0.9 is a loss of 0.01, although doubles differ.
    constexpr double slack = 1 + 1e-9;
    // Of many choices, one may fit the held-out data by chance. So those after
    // the first must leave room for their standard error.
    double margin = outcome.measured.size() > 1 ? measured.spread : 0;
    return measured.error + margin <= options.maxError * slack;
  }

  /// Each layer needs half a run for each part, so a large model gets fewer.
  std::vector<size_t> chooseProbes() const {
    constexpr double affordedMultiplyAdds = 2e11, mostProbes = 4;
    double work = 1;
    for (const Candidate *layer : all)
      work += layer->outcome->multiplyAdds * double(all.size()) / 2;
    return spreadOut(
        context.split.calibration,
        size_t(std::clamp(affordedMultiplyAdds / work, 1.0, mostProbes)));
  }

  /// The layer's own error decides if the outputs did not change, as labels
  /// seldom do.
  static Bargain describeBargain(const Candidate *candidate) {
    constexpr double ownWeight = 1e-3, least = 1e-12;
    const LayerOutcome &layer = *candidate->outcome;
    double own = std::pow(std::isfinite(*layer.error) ? *layer.error : 1, 2);
    return {layer.outputError.value_or(0) + ownWeight * own + least,
            std::max(layer.savingUs.value_or(0), least)};
  }

  Choice pick(ArrayRef<size_t> set) const {
    return llvm::map_to_vector(set, [&](size_t index) { return all[index]; });
  }

  static double sumErrors(const Choice &choice) {
    double sum = 0;
    for (const Candidate *layer : choice)
      sum += describeBargain(layer).error;
    return sum;
  }

  /// Shares the measured error of all layers out among them.
  Error estimateOthers() {
    constexpr size_t points = 6;
    sets = listBestSets(llvm::map_to_vector(all, describeBargain));
    double scale = outcome.measured.front().error / sumErrors(all);
    for (size_t index : spreadOut(
             llvm::to_vector(llvm::seq(size_t{1}, sets.size() - 1)), points)) {
      Choice choice = pick(sets[index]);
      AOE_TRY(double timeUs, context.prices.predictUs(listPlainLayers(choice)));
      outcome.estimated.push_back(
          {int64_t(choice.size()), timeUs, scale * sumErrors(choice)});
    }
    return Error::success();
  }

  /// The largest set that should fit, if errors scale from the set that failed
  /// last.
  size_t guessFitting(size_t failing) const {
    constexpr double caution = 0.7;
    double measured = std::max(outcome.measured.back().error, options.maxError);
    double share = measured > 0 ? options.maxError / measured : 0;
    double allowed = caution * share * sumErrors(pick(sets[failing]));
    size_t guess = failing - 1;
    while (guess > 1 && sumErrors(pick(sets[guess])) > allowed)
      --guess;
    return guess;
  }

  /// Bisects the best sets, of which the first fits and the last does not.
  Error fallBack() {
    constexpr size_t mostGuesses = 3;
    size_t fitting = 0, failing = sets.size() - 1;
    Choice best;
    Tradeoff bestTradeoff{0, *outcome.floatUs, 0};
    while (failing - fitting > 1) {
      // Errors are noisy, so a bisection from the middle could give up half of
      // the gain for one unlucky trial.
      size_t middle = fitting == 0 && outcome.measured.size() <= mostGuesses
                          ? guessFitting(failing)
                          : (fitting + failing) / 2;
      Choice choice = pick(sets[middle]);
      AOE_TRY(bool fits, tryChoice(choice));
      (fits ? fitting : failing) = middle;
      // Savings do not simply add up, because neighbours share conversions.
      if (fits && outcome.measured.back().timeUs < bestTradeoff.timeUs)
        std::tie(best, bestTradeoff) = {choice, outcome.measured.back()};
    }
    outcome.error = bestTradeoff.error;
    for (Candidate *layer : all)
      if (!llvm::is_contained(best, layer))
        layer->outcome->decision = Decision::OverBudget;
    return Error::success();
  }

  Choice all;
  const SelectionContext &context;
  const QuantizeOptions &options;
  Outcome &outcome;
  const Runner &runner;
  std::optional<OutputJudge> judge;
  double floatScore = 0;
  std::vector<std::vector<size_t>> sets;
};

} // namespace

Choice listChosen(Candidates candidates) {
  return llvm::filter_to_vector(llvm::make_pointer_range(candidates),
                                std::mem_fn(&Candidate::isChosen));
}

Error priceLayers(Candidates candidates, Int8Prices &prices, bool dropsSlower) {
  Phase phase(message("quantize:phase.pricing"));
  // A layer may have paid only together with a neighbour that has dropped out.
  for (bool hasDropped = true; hasDropped;) {
    Choice chosen = listChosen(candidates);
    SmallVector<Layer> layers = listPlainLayers(chosen);
    hasDropped = false;
    for (Candidate *candidate : chosen) {
      AOE_TRY(candidate->outcome->savingUs,
              prices.predictSavingUs(candidate->plain, layers));
      if (dropsSlower && candidate->outcome->savingUs <= 0) {
        candidate->outcome->decision = Decision::Slower;
        hasDropped = true;
      }
    }
  }
  Choice chosen = listChosen(candidates);
  if (!dropsSlower || chosen.empty())
    return Error::success();
  AOE_TRY(double floatUs, prices.predictUs({}));
  AOE_TRY(double int8Us, prices.predictUs(listPlainLayers(chosen)));
  if (int8Us >= floatUs)
    for (Candidate *candidate : chosen)
      candidate->outcome->decision = Decision::Slower;
  return Error::success();
}

DataSplit DataSplit::choose(const CalibrationData &data,
                            const Settings &settings) {
  // A mean of cosines settles quickly, but a share of answers does not.
  constexpr size_t heldOutShare = 4, mostForCosine = 16;
  DataSplit split;
  llvm::append_range(split.calibration, llvm::seq(data.countParts()));
  if (settings.options.allLayers || !settings.options.evaluator.empty() ||
      data.countParts() == 1)
    return split;
  size_t count = std::max<size_t>(data.countParts() / heldOutShare, 1);
  split.heldOut =
      spreadOut(split.calibration, settings.metric == Metric::Cosine
                                       ? std::min(count, mostForCosine)
                                       : count);
  std::erase_if(split.calibration, [&](size_t part) {
    return llvm::binary_search(split.heldOut, part);
  });
  return split;
}

Error meetBudget(const SelectionContext &context) {
  AOE_CHECK(chargeSmoothing(context));
  Choice chosen = listChosen(context.candidates);
  if (chosen.empty())
    return Error::success();
  AOE_TRY(Runner runner, Runner::create(context.graph));
  return BudgetSearch(std::move(chosen), context, runner).run();
}

} // namespace aoe::quantize
