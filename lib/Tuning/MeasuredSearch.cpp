#include "Proposer.h"
#include "Search.h"

#include "aoe/Support/Math.h"
#include "aoe/Support/Stopwatch.h"
#include "aoe/Support/Text.h"

#include <cmath>

namespace aoe::tuning {
namespace {

/// The logarithms of `challenger`'s times over `incumbent`'s, sample by sample.
std::vector<double> pairUp(const Measurement &challenger,
                           const Measurement &incumbent) {
  std::vector<double> logRatios;
  for (auto [mine, theirs] :
       llvm::zip(challenger.samplesUs, incumbent.samplesUs))
    logRatios.push_back(std::log(mine / theirs));
  return logRatios;
}

/// How far the median of `logRatios` may be from the truth by chance, from the
/// ratios of a schedule to itself.
double noiseFloor(std::vector<double> logRatios) {
  // Two standard errors of a median, in median absolute deviations.
  constexpr double errorsPerDeviation = 2 * 1.2533 * 1.4826;
  constexpr double leastNoise = 0.01;
  double bias = median(logRatios);
  for (double &value : logRatios)
    value = std::abs(value - bias);
  double spread =
      errorsPerDeviation * median(logRatios) / std::sqrt(logRatios.size());
  return std::max({std::abs(bias), spread, leastNoise});
}

/// Measures what the proposer picks against the incumbent, and tells it the
/// results.
class MeasuredSearch final : public Search {
public:
  MeasuredSearch(const Task &task, const TunerOptions &options, uint64_t seed,
                 std::vector<Trial> &experience)
      : task(task), trialLimit(options.trials), fallback(predictDefault(task)),
        best(fallback.schedule), bestUs(fallback.bestUs),
        proposer(task, options.strategies, seed, experience) {}

  Error step() override {
    Stopwatch stopwatch;
    if (!std::exchange(isProbed, true)) {
      AOE_TRY(obstacle, task.runner->findObstacle());
    }
    // A cheap first step lets every task have one before the budget ends.
    int64_t count = std::min(progress.empty() ? 1 : measuredPerStep,
                             trialLimit.value_or(INT64_MAX) - trials);
    std::vector<Candidate> batch =
        obstacle.empty() ? proposer.choose(count) : std::vector<Candidate>();
    isExhausted = batch.empty();
    if (isExhausted)
      return Error::success();
    std::vector<Schedule> schedules{best};
    for (const Candidate &candidate : batch)
      schedules.push_back(candidate.schedule);
    AOE_TRY(std::vector<Measurement> results,
            task.runner->measure(schedules, Effort::Screen));
    stepSeconds = stopwatch.seconds();
    ++fruitlessSteps;
    for (auto [candidate, result] : llvm::zip(batch, llvm::drop_begin(results)))
      if (result.isDiscarded || results[0].isDiscarded)
        proposer.putBack(candidate);
    discardedSteps =
        llvm::any_of(results, std::mem_fn(&Measurement::isDiscarded))
            ? discardedSteps + 1
            : 0;
    if (results[0].samplesUs.empty()) {
      if (!results[0].isDiscarded)
        retreat(results[0].failure);
      return Error::success();
    }
    if (progress.empty()) {
      bestUs = median(results[0].samplesUs);
      progress.emplace_back(0, bestUs);
      proposer.observe({{}, best}, bestUs);
    }
    // Times are kept relative to the incumbent's, which cancels the clock's
    // drift.
    double incumbentUs = bestUs;
    for (auto [candidate, result] :
         llvm::zip(batch, llvm::drop_begin(results))) {
      if (result.isDiscarded)
        continue;
      ++trials;
      if (result.samplesUs.empty())
        failures.push_back(result.failure);
      else
        observe(candidate,
                incumbentUs * std::exp(median(pairUp(result, results[0]))));
    }
    return Error::success();
  }

  bool isDone() const override {
    return defaultFails || isExhausted || discardedSteps >= patience ||
           (trialLimit
                ? trials >= *trialLimit
                : fruitlessSteps >= patience && !proposer.hasOpenNeighbours());
  }
  double getBestUs() const override { return bestUs; }
  int64_t getTrials() const override { return trials; }
  double getSecondsToConclude() const override {
    return best == fallback.schedule ? stepSeconds / 2 : stepSeconds;
  }

  Expected<Outcome> conclude() override {
    if (defaultFails)
      return Outcome{Outcome::Kind::Failed, fallback, failures.back()};
    // The best of many noisy samples is biased, so the winner starts afresh.
    const Schedule &standard = fallback.schedule;
    std::vector<Schedule> schedules{standard};
    if (best != standard)
      schedules = {standard, standard, best};
    AOE_TRY(std::vector<Measurement> results,
            task.runner->measure(schedules, Effort::Confirm));
    for (auto [schedule, result] : llvm::zip(schedules, results))
      if (result.isDiscarded ||
          (schedule == standard && result.samplesUs.empty()))
        return Outcome{Outcome::Kind::Failed, fallback, result.failure};

    double baselineUs = median(results[0].samplesUs);
    Outcome outcome{Outcome::Kind::Unchanged,
                    {standard, baselineUs, baselineUs, /*isMeasured=*/true,
                     getTrials(), int64_t(results[0].samplesUs.size()),
                     task.runner->getDevice(), task.runner->getToolchain()}};
    if (results.size() == 3 && !results[2].samplesUs.empty()) {
      double logRatio = median(pairUp(results[2], results[0]));
      if (-logRatio > noiseFloor(pairUp(results[1], results[0]))) {
        outcome.kind = Outcome::Kind::Improved;
        outcome.record.schedule = best;
        outcome.record.bestUs = baselineUs * std::exp(logRatio);
      }
    }
    outcome.progress = progress;
    outcome.failure = obstacle;
    if (!failures.empty())
      outcome.failure = fmt::format(
          "{} failed, the first because {}",
          countOf(int64_t(failures.size()), "candidate"), failures.front());
    return outcome;
  }

private:
  static constexpr int64_t measuredPerStep = 4;
  static constexpr int patience = 8;
  /// A smaller gain in one screening is as likely to be noise.
  static constexpr double leastGain = 0.01;

  void observe(const Candidate &candidate, double timeUs) {
    proposer.observe(candidate, timeUs);
    if (timeUs < bestUs * (1 - leastGain)) {
      best = candidate.schedule;
      bestUs = timeUs;
      fruitlessSteps = 0;
      progress.emplace_back(trials, bestUs);
    }
  }

  /// The incumbent failed: fall back to the default, unless it is the default.
  void retreat(const std::string &failure) {
    failures.push_back(failure);
    defaultFails = best == fallback.schedule;
    best = fallback.schedule;
  }

  const Task &task;
  std::optional<int64_t> trialLimit;
  Record fallback;
  Schedule best;
  double bestUs;
  Proposer proposer;
  std::vector<std::pair<int64_t, double>> progress;
  std::string obstacle;
  std::vector<std::string> failures;
  double stepSeconds = 0;
  int64_t trials = 0;
  int fruitlessSteps = 0;
  int discardedSteps = 0;
  bool isProbed = false;
  bool isExhausted = false;
  bool defaultFails = false;
};

} // namespace

std::unique_ptr<Search> createMeasuredSearch(const Task &task,
                                             const TunerOptions &options,
                                             uint64_t seed,
                                             std::vector<Trial> &experience) {
  return std::make_unique<MeasuredSearch>(task, options, seed, experience);
}

} // namespace aoe::tuning
