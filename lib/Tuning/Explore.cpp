#include "aoe/Tuning/Explore.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <set>

namespace aoe::tuning {

/// A strategy that finds nothing new in this many proposals has converged.
constexpr size_t maxFruitlessProposals = 2000;

/// Moves to the next point in counting order; false after the last.
static bool countUp(Point &point, llvm::ArrayRef<size_t> sizes) {
  for (auto [index, size] : llvm::zip(point, sizes)) {
    index = (index + 1) % size;
    if (index != 0)
      return true;
  }
  return false;
}

std::vector<Candidate> explore(const Space &space,
                               llvm::ArrayRef<StrategyKind> strategies,
                               size_t trials, Random &random,
                               CostFunction cost) {
  std::vector<Knob> knobs = space.getKnobs();
  std::vector<size_t> sizes;
  size_t points = knobs.empty() ? 0 : 1;
  for (const Knob &knob : knobs)
    points = llvm::SaturatingMultiply(points, sizes.emplace_back(knob.size()));
  if (points == 0)
    return {};

  std::vector<Candidate> candidates;
  std::set<Point> seen;
  auto tryPoint = [&](const Point &point) {
    if (!seen.insert(point).second)
      return false;
    std::vector<int64_t> values;
    for (auto [knob, index] : llvm::zip(knobs, point))
      values.push_back(knob[index]);
    std::optional<Schedule> schedule = space.decode(values);
    if (schedule)
      candidates.push_back({point, *schedule, cost(point, *schedule)});
    return schedule.has_value();
  };

  if (points <= trials) {
    Point point(sizes.size(), 0);
    do
      tryPoint(point);
    while (countUp(point, sizes));
  } else {
    std::vector<std::unique_ptr<Strategy>> searchers;
    for (StrategyKind kind : strategies)
      searchers.push_back(createStrategy(kind, sizes));
    for (size_t fruitless = 0;
         candidates.size() < trials && fruitless < maxFruitlessProposals;) {
      // A turn lasts until it yields a trial, or the strategy seems stuck.
      constexpr size_t turnLength = 100;
      size_t turn = candidates.size() + fruitless / turnLength;
      ++fruitless;
      if (!tryPoint(searchers[turn % searchers.size()]->propose(random)))
        continue;
      fruitless = 0;
      for (const std::unique_ptr<Strategy> &searcher : searchers)
        searcher->observe(candidates.back().point, candidates.back().cost);
    }
  }
  llvm::sort(candidates, [](const Candidate &lhs, const Candidate &rhs) {
    return std::tie(lhs.cost, lhs.point) < std::tie(rhs.cost, rhs.point);
  });
  return candidates;
}

} // namespace aoe::tuning
