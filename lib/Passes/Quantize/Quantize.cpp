// The steps of `ascend-quantize`, in their order.

#include "aoe/Passes/Quantize/Quantize.h"

#include "../Shapes/Simplify.h"
#include "Budget/Selection.h"
#include "ChannelScaling.h"
#include "GivenSteps.h"
#include "Inventory.h"
#include "Preparation.h"
#include "Smoothing.h"

#include "aoe/Dialect/Ascend/Quantized.h"
#include "aoe/Passes/Quantize/Qdq.h"
#include "aoe/Passes/Rewrite/Rewriter.h"
#include "aoe/Support/Progress.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::quantize {
namespace {

/// A record cannot say that factors were folded into the layer before. So it
/// has the weight steps that hold if each layer has a Mul, as in AMCT.
Expected<Steps> describeForRecord(const Candidate &candidate) {
  Steps steps = candidate.int8.steps;
  steps.balance = candidate.divisors;
  if (!steps.balance.empty())
    AOE_CHECK(
        moveScaleIntoWeights(candidate.plain, steps.balance, /*folds=*/false));
  AOE_TRY(Tensor weights, readWeights(candidate.plain));
  AOE_TRY(steps.weights, findWeightSteps(candidate.plain, weights,
                                         candidate.hasChannelSteps()));
  return steps;
}

class Quantizer {
public:
  Quantizer(Graph graph, Target &target, Settings settings)
      : graph(graph), target(target), settings(std::move(settings)),
        options(this->settings.options) {}

  Expected<Outcome> run() {
    bool isQdq = hasQdq(graph), calibrates = !isQdq && options.record.empty();
    if (!isQdq &&
        llvm::any_of(llvm::make_pointer_range(graph.front()), multipliesInt8))
      return makeError("quantize:already-int8");
    if (calibrates && options.calibration.empty())
      return makeError("quantize:needs-data");
    warnOfUnusedOptions(calibrates);
    AOE_TRY(std::vector<InputShape> shapes,
            applyInputShapes(graph, options.inputShape));
    if (calibrates) {
      AOE_TRY(data, CalibrationData::open(graph, {options.calibration,
                                                  options.dataTypes, shapes,
                                                  options.batches}));
      if (options.batches > int64_t(data->countBatches()))
        return makeError("quantize:too-few-batches", data->countBatches(),
                         options.calibration, options.batches);
      if (data->isUniform())
        outcome.warnings.push_back(
            message("quantize:uniform-data", options.calibration));
    }
    if (!isQdq)
      AOE_CHECK(foldIntoWeights(graph, target, options.cannVersion,
                                settings.config.foldsBatchNorm));
    types = choosePricedTypes(
        graph, shapes, data ? data->getLargestTypes() : ArrayRef<Type>());
    outcome.shapes = rewrite::formatShapes(graph, types);
    SmallVector<Operation *> ops = listLayers(graph, types, outcome);
    if (!isQdq && !calibrates)
      outcome.floatUs = predictGraphUs(graph, types, target);
    AOE_CHECK(calibrates ? calibrate(ops)
              : isQdq    ? applyQdqSteps(graph, outcome)
                         : applyRecordFile(graph, options.record, outcome));
    eraseUnused(graph);
    outcome.int8Us = predictGraphUs(graph, types, target);
    return std::move(outcome);
  }

private:
  void warnOfUnusedOptions(bool calibrates) {
    std::vector<std::string> &warnings = outcome.warnings;
    if (!calibrates && !options.calibration.empty())
      warnings.push_back(message("quantize:data-unused"));
    if (!settings.config.ignoredFields.empty())
      warnings.push_back(
          message("quantize:fields-ignored", options.config,
                  fmt::join(settings.config.ignoredFields, ", ")));
    constexpr double implausibleError = 0.5;
    if (options.evaluator.empty() && options.maxError > implausibleError &&
        options.maxError < 1)
      warnings.push_back(message("quantize:error-not-similarity",
                                 options.maxError, 1 - options.maxError));
  }

  Error listCandidates(ArrayRef<Operation *> ops, const GraphCopy &plain) {
    for (auto [op, entry] : llvm::zip(ops, outcome.layers)) {
      if (entry.decision == Decision::Unsupported)
        continue;
      AOE_TRY(Layer layer, readLayer(op));
      AOE_TRY(Layer copy, plain.findLayer(layer));
      LayerSettings own = settings.lookUp(layer);
      if (own.amct.isEnabled)
        candidates.push_back({layer, copy, own, &entry});
      else
        entry.decision = Decision::Skipped;
    }
    return Error::success();
  }

  /// Smoothing needs one pass over the data. A method that the user names needs
  /// the histograms of the smoothed graph, and so a second one.
  Error findSteps(ArrayRef<size_t> parts) {
    bool smooths = false, hasNamedMethod = false;
    for (const Candidate &candidate : candidates) {
      smooths |= candidate.settings.smoothing != Switch::Off;
      hasNamedMethod |= candidate.settings.method != Method::Auto;
    }
    if (smooths) {
      AOE_CHECK(gatherStatistics(graph, candidates, *data, parts, true));
      AOE_CHECK(smoothLayers(candidates));
    }
    if (!smooths || hasNamedMethod)
      AOE_CHECK(gatherStatistics(graph, candidates, *data, parts, false));
    Phase phase(message("quantize:phase.rounding"), int64_t(candidates.size()));
    return forEachInParallel(
        graph.getContext(), candidates.size(), [&](size_t index) {
          phase.advance();
          return inContext(candidates[index].outcome->name,
                           roundCandidate(candidates[index]));
        });
  }

  Error calibrate(ArrayRef<Operation *> ops) {
    if (Error error = checkRunnable(graph))
      return inContext(message("quantize:cannot-run"), std::move(error));
    GraphCopy plain(graph);
    AOE_CHECK(listCandidates(ops, plain));
    DataSplit split = DataSplit::choose(*data, settings);
    for (size_t part : split.calibration)
      outcome.calibrationSamples += data->countSamples(part);
    for (size_t part : split.heldOut)
      outcome.heldOutSamples += data->countSamples(part);
    AOE_TRY(std::unique_ptr<Int8Prices> prices, createPrices(plain.graph));
    AOE_TRY(outcome.floatUs, prices->predictUs({}));
    AOE_CHECK(priceLayers(candidates, *prices, !options.allLayers));
    AOE_CHECK(findSteps(split.calibration));
    AOE_CHECK(meetBudget({graph, candidates, types, target, settings, *data,
                          split, *prices, outcome}));
    AOE_CHECK(convert());
    if (outcome.record.empty())
      graph.getBody().takeBody(plain.graph.getBody());
    return Error::success();
  }

  Expected<std::unique_ptr<Int8Prices>> createPrices(Graph plain) {
    std::string cause;
    ScopedDiagnosticHandler capture(plain.getContext(), [&](Diagnostic &error) {
      cause = describeDiagnostic(error);
    });
    auto prices = Int8Prices::create(plain, types, target);
    if (prices)
      return prices;
    llvm::consumeError(prices.takeError());
    return inContext(data->describe(data->getLargestPart()),
                     makeError("dialect:shapes-refused", cause));
  }

  Error convert() {
    outcome.config.batches = int64_t(data->countBatches());
    outcome.config.foldsBatchNorm = settings.config.foldsBatchNorm;
    for (Candidate &candidate : candidates) {
      AmctSettings amct = candidate.settings.amct;
      amct.isEnabled = candidate.isChosen();
      amct.method = candidate.outcome->method == nameMethod(Method::Histogram)
                        ? "hfmg"
                        : "ifmr";
      if (candidate.outcome->smoothing > 0)
        amct.migrationStrength = candidate.outcome->smoothing;
      outcome.config.layers.emplace_back(candidate.outcome->name, amct);
      if (!candidate.isChosen()) {
        dropSmoothingMul(candidate);
        continue;
      }
      AOE_TRY(Steps steps, describeForRecord(candidate));
      outcome.record.emplace_back(candidate.outcome->name, std::move(steps));
    }
    for (Candidate *candidate : listChosen(candidates))
      AOE_CHECK(
          replaceByDeployChain(candidate->layer, candidate->int8).takeError());
    return Error::success();
  }

  Graph graph;
  Target &target;
  Settings settings;
  const QuantizeOptions &options;
  std::optional<CalibrationData> data;
  /// The types of the inputs for which times are predicted.
  SmallVector<Type> types;
  std::vector<Candidate> candidates;
  Outcome outcome;
};

} // namespace

Expected<Outcome> quantizeGraph(Graph graph, Target &target,
                                const QuantizeOptions &options) {
  AOE_CHECK(checkChipTakesInt8(target));
  inlineSubgraphs(graph);
  AOE_TRY(Settings settings, Settings::read(options, graph));
  return Quantizer(graph, target, std::move(settings)).run();
}

} // namespace aoe::quantize
