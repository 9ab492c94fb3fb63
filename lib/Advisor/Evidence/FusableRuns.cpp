#include "FusableRuns.h"

#include "KernelSequence.h"
#include "Kernels.h"

#include "aoe/Profile/KnownChains.h"
#include "aoe/Support/Neighbours.h"
#include "aoe/Support/Rank.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace aoe::profile;

namespace aoe::advisor {
namespace {

/// The totals over all places where one run occurs. The places do not overlap.
struct Run {
  size_t first = 0, length = 0, nextFree = 0;
  int64_t count = 0;
  double busy = 0, moving = 0, gaps = 0, slowest = 0;
  bool isChain = true;
};

class RunFinder {
public:
  explicit RunFinder(const Context &context)
      : context(context), sequence(context.profile), isTaken(sequence.size()) {
    moving.reserve(sequence.size());
    gapBefore.reserve(sequence.size());
    for (auto [index, kernel] : llvm::enumerate(sequence.kernels)) {
      const PipeRatios *pipes = context.getPipes(*kernel);
      moving.push_back(pipes ? std::max((*pipes)[Mte2], (*pipes)[Mte3]) : 0);
      gapBefore.push_back(
          index == 0
              ? 0
              : float(std::min(longestGap, intersect(context.timeline.gaps,
                                                     sequence.getGap(index)))));
    }
  }

  void find(FusableRuns &found) {
    std::vector<Run> runs = listRuns();
    found.memoryBound = takeBest(runs, /*isMemoryBound=*/true);
    found.hostBound = takeBest(runs, /*isMemoryBound=*/false);
  }

private:
  /// Whether each kernel could use the result of the one before it. Kernels
  /// on the cube unit are left out, because only CANN's library fuses them.
  bool isChain(size_t first, size_t length) const {
    for (size_t index = first; index < first + length; ++index) {
      const Operator &op = sequence.getOperator(index);
      StringRef made =
          index == first
              ? ""
              : sequence.getOperator(index - 1).outputs.shapes.split(';').first;
      if (usesCube(op) || op.type == "TransData" ||
          (!made.empty() &&
           !llvm::is_contained(llvm::split(op.inputs.shapes, ';'), made)))
        return false;
    }
    return true;
  }

  void addPlace(Run &run, size_t first) const {
    double slowest = 0;
    for (size_t index = first; index < first + run.length; ++index) {
      auto duration = double(sequence.kernels[index]->duration);
      run.busy += duration;
      run.moving += duration * moving[index];
      run.gaps += index == first ? 0 : gapBefore[index];
      slowest = std::max(slowest, duration);
    }
    run.slowest += slowest;
    run.nextFree = first + run.length;
    ++run.count;
  }

  /// A run that repeats starts with a shorter run that repeats. So each length
  /// only extends the runs that the previous length kept.
  std::vector<Run> listRuns() const {
    constexpr double longest = 32;
    std::vector<Run> found;
    std::vector<uint32_t> ids(sequence.size());
    for (size_t index = 0; index < ids.size(); ++index)
      ids[index] = sequence.getForm(index);
    for (size_t length = 2;
         double(length) <= std::min(longest, context.rules["run_longest"]);
         ++length) {
      llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> longer;
      std::vector<Run> runs;
      for (auto [first, id] : llvm::enumerate(ids)) {
        size_t last = first + length - 1;
        if (id == none || last >= ids.size() ||
            sequence.kernels[last]->step != sequence.kernels[first]->step) {
          id = none;
          continue;
        }
        id = longer.try_emplace({id, sequence.getForm(last)}, runs.size())
                 .first->second;
        if (id == runs.size())
          runs.push_back({first, length});
        if (first >= runs[id].nextFree)
          addPlace(runs[id], first);
      }
      double repeats = context.rules["run_repeats"];
      for (uint32_t &id : ids)
        id = id != none && double(runs[id].count) > repeats ? id : none;
      for (Run &run : runs)
        if (double(run.count) > repeats) {
          run.isChain = isChain(run.first, length);
          if (qualifies(run, true) || qualifies(run, false))
            found.push_back(run);
        }
    }
    return found;
  }

  bool qualifies(const Run &run, bool isMemoryBound) const {
    const RuleBook &rules = context.rules;
    double span = run.busy + run.gaps;
    if (double(run.count) <= rules["run_repeats"])
      return false;
    if (isMemoryBound)
      return run.isChain && run.moving > rules["run_moving_ratio"] * run.busy;
    return run.busy < rules["run_busy_ratio"] * span &&
           context.timeline.toShare(span) > rules["run_step_share"];
  }

  /// Finds the places of `pattern` whose kernels are in no earlier run.
  std::vector<size_t> findPlaces(const Run &pattern, Run &run) const {
    std::vector<size_t> places;
    for (size_t first = pattern.first; first + run.length <= sequence.size();
         ++first) {
      size_t same = 0;
      while (same < run.length && !isTaken[first + same] &&
             sequence.getForm(first + same) ==
                 sequence.getForm(pattern.first + same) &&
             sequence.kernels[first + same]->step ==
                 sequence.kernels[first]->step)
        ++same;
      if (same == run.length && first >= run.nextFree) {
        addPlace(run, first);
        places.push_back(first);
      }
    }
    return places;
  }

  /// Consecutive short gaps are saved as one stretch, because there may be
  /// millions of them.
  void saveGap(Advice &advice, size_t index, bool continues) const {
    Stretch gap = sequence.getGap(index);
    if (continues && double(gap.end - gap.start) <= longestGap)
      advice.idleSavings.back().end = gap.end;
    else
      advice.idleSavings.push_back(
          {std::max(gap.start, gap.end - int64_t(longestGap)), gap.end});
  }

  void take(const Run &run, llvm::ArrayRef<size_t> places, bool isMemoryBound,
            Advice &advice) {
    for (size_t first : places)
      for (size_t index = first; index < first + run.length; ++index) {
        isTaken[index] = true;
        if (isMemoryBound)
          context.saveKernel(advice, *sequence.kernels[index],
                             1 - run.slowest / run.busy);
        else if (index > first)
          saveGap(advice, index, /*continues=*/index > first + 1);
      }
    std::vector<StringRef> types;
    for (size_t index = 0; index < run.length; ++index)
      types.push_back(sequence.getOperator(run.first + index).type);
    advice.cost += run.busy + (isMemoryBound ? 0 : run.gaps);
    advice.evidence.rows.push_back(
        {llvm::join(types, ", "), sequence.getOperator(run.first).inputs.shapes,
         run.count, run.busy / 1e3, run.gaps / 1e3,
         describeStack(context.profile, context.profile.findStack(
                                            *sequence.kernels[run.first]))});
  }

  Advice takeBest(std::vector<Run> runs, bool isMemoryBound) {
    constexpr size_t mostRuns = 5, mostSearches = 20;
    std::erase_if(
        runs, [&](const Run &run) { return !qualifies(run, isMemoryBound); });
    rankBy(runs, [&](const Run &run) {
      return isMemoryBound ? run.busy - run.slowest : run.gaps;
    });
    Advice advice;
    advice.evidence = makeTable(
        {"operators", "input_shapes", "calls", "total_us", "idle_us", "stack"});
    size_t searches = 0;
    for (const Run &pattern : runs) {
      if (isTaken[pattern.first] || isTaken[pattern.first + pattern.length - 1])
        continue;
      Run run{.first = pattern.first, .length = pattern.length};
      std::vector<size_t> places = findPlaces(pattern, run);
      if (qualifies(run, isMemoryBound))
        take(run, places, isMemoryBound, advice);
      if (++searches == mostSearches || advice.evidence.rows.size() == mostRuns)
        break;
    }
    return advice;
  }

  const Context &context;
  KernelSequence sequence;
  double longestGap = context.getNanoseconds("launch_gap_us");
  std::vector<float> moving, gapBefore;
  std::vector<bool> isTaken;
};

} // namespace

FusableRuns::FusableRuns(const Context &context) {
  RunFinder(context).find(*this);
}

std::string describeFusionAction(const Context &context, const Advice &advice) {
  std::string action = message("advisor-rules:shared.fusion-action");
  if (context.runsAsGraph || context.framework == Framework::MindSpore)
    return action;
  for (const KnownChain &chain : findKnownChains(context.profile))
    for (auto [first, second] : pairNeighbours(chain.links))
      for (const std::vector<Value> &row : advice.evidence.rows)
        if (StringRef(row.front().text)
                .contains(fmt::format("{}, {}", first.known->type,
                                      second.known->type)))
          return message("advisor-rules:shared.kernel-action", action,
                         quoteForShell(context.analysis.path));
  return action;
}

} // namespace aoe::advisor
