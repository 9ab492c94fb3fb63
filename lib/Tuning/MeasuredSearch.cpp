#include "ModelCorrection.h"
#include "Search.h"

#include "aoe/Support/Math.h"
#include "aoe/Support/Stopwatch.h"
#include "aoe/Support/Text.h"
#include "aoe/Tuning/Explore.h"

#include <cmath>
#include <set>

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

/// The funnel: rank by the corrected cost model, measure the best few against
/// the incumbent, and correct the model by what was measured.
class MeasuredSearch final : public Search {
public:
  MeasuredSearch(const Task &task, llvm::ArrayRef<StrategyKind> strategies,
                 uint64_t seed)
      : task(task), strategies(strategies), random(seed),
        fallback(predictDefault(task)), best(fallback.schedule),
        bestUs(fallback.bestUs), tried{best} {}

  Error step() override {
    Stopwatch stopwatch;
    if (!std::exchange(isProbed, true)) {
      AOE_TRY(obstacle, task.runner->findObstacle());
    }
    std::vector<Candidate> batch =
        obstacle.empty() ? chooseBatch() : std::vector<Candidate>();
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
        tried.erase(candidate.schedule);
    discardedSteps =
        llvm::any_of(results, std::mem_fn(&Measurement::isDiscarded))
            ? discardedSteps + 1
            : 0;
    if (results[0].samplesUs.empty()) {
      if (!results[0].isDiscarded)
        retreat(results[0].failure);
      return Error::success();
    }
    if (steps++ == 0)
      bestUs = median(results[0].samplesUs);
    // Times are kept relative to the incumbent's, which cancels the clock's
    // drift.
    double incumbentUs = bestUs;
    for (auto [candidate, result] :
         llvm::zip(batch, llvm::drop_begin(results))) {
      if (result.isDiscarded)
        continue;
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
           (fruitlessSteps >= patience && listNeighbours().empty());
  }
  double getBestUs() const override { return bestUs; }
  int64_t getTrials() const override { return int64_t(tried.size()) - 1; }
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
    outcome.failure = obstacle;
    if (!failures.empty())
      outcome.failure = fmt::format(
          "{} failed, the first because {}",
          countOf(int64_t(failures.size()), "candidate"), failures.front());
    return outcome;
  }

private:
  static constexpr size_t rankedPerStep = 300;
  static constexpr size_t measuredPerStep = 4;
  static constexpr int patience = 8;
  /// A smaller gain in one screening is as likely to be noise.
  static constexpr double leastGain = 0.01;

  /// The untried schedules one legal step from the best point, in one knob.
  /// Measuring them finds what the model ranks too low ever to be picked.
  std::vector<Candidate> listNeighbours() const {
    std::vector<Knob> knobs = task.space->getKnobs();
    std::vector<Candidate> neighbours;
    for (size_t knob = 0; knob < bestPoint.size(); ++knob) {
      for (int direction : {-1, 1}) {
        Point point = bestPoint;
        std::optional<Schedule> schedule;
        while (!schedule && (point[knob] += direction) < knobs[knob].size())
          schedule = decodePoint(*task.space, knobs, point);
        if (schedule && !tried.contains(*schedule))
          neighbours.push_back({point, *schedule, estimate(point, *schedule)});
      }
    }
    return neighbours;
  }

  double estimate(const Point &point, const Schedule &schedule) const {
    return task.model->predictUs(schedule) * correction.getFactor(point);
  }

  std::vector<Candidate> chooseBatch() {
    std::vector<Candidate> ranked =
        explore(*task.space, strategies, rankedPerStep, random,
                [&](const Point &point, const Schedule &schedule) {
                  return estimate(point, schedule);
                });
    std::erase_if(ranked, [&](const Candidate &candidate) {
      return tried.contains(candidate.schedule);
    });
    // A cheap first step lets every task have one before the budget ends.
    size_t count = steps == 0 ? 1 : measuredPerStep;
    std::vector<Candidate> batch = listNeighbours();
    std::ranges::sort(batch, {}, &Candidate::cost);
    batch.resize(
        std::min(batch.size(), fruitlessSteps < patience ? count / 2 : count));
    std::erase_if(batch, [&](const Candidate &candidate) {
      return !tried.insert(candidate.schedule).second;
    });
    // The top ranks are near copies of each other, so later picks reach
    // further.
    for (size_t reach = 1; batch.size() < count && !ranked.empty();
         reach = std::min(4 * reach, rankedPerStep)) {
      auto pick = ranked.begin() +
                  ptrdiff_t(random.below(std::min(reach, ranked.size())));
      if (tried.insert(pick->schedule).second)
        batch.push_back(*pick);
      ranked.erase(pick);
    }
    return batch;
  }

  void observe(const Candidate &candidate, double timeUs) {
    if (!candidate.point.empty())
      correction.learn(candidate.point,
                       timeUs / task.model->predictUs(candidate.schedule));
    if (!candidate.point.empty() && timeUs < bestPointUs * (1 - leastGain)) {
      bestPoint = candidate.point;
      bestPointUs = timeUs;
    }
    if (timeUs < bestUs * (1 - leastGain)) {
      best = candidate.schedule;
      bestUs = timeUs;
      fruitlessSteps = 0;
    }
  }

  /// The incumbent failed: fall back to the default, unless it is the default.
  void retreat(const std::string &failure) {
    failures.push_back(failure);
    defaultFails = best == fallback.schedule;
    best = fallback.schedule;
  }

  const Task &task;
  std::vector<StrategyKind> strategies;
  Random random;
  Record fallback;
  Schedule best;
  double bestUs;
  std::set<Schedule> tried;
  /// The best that the knobs have given, which may be worse than the default.
  Point bestPoint;
  double bestPointUs = INFINITY;
  std::string obstacle;
  ModelCorrection correction;
  std::vector<std::string> failures;
  double stepSeconds = 0;
  int steps = 0;
  int fruitlessSteps = 0;
  int discardedSteps = 0;
  bool isProbed = false;
  bool isExhausted = false;
  bool defaultFails = false;
};

} // namespace

std::unique_ptr<Search>
createMeasuredSearch(const Task &task, llvm::ArrayRef<StrategyKind> strategies,
                     uint64_t seed) {
  return std::make_unique<MeasuredSearch>(task, strategies, seed);
}

} // namespace aoe::tuning
