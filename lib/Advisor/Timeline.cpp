#include "Timeline.h"

#include "aoe/Support/Neighbours.h"
#include "aoe/Support/Rank.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace aoe::profile;

namespace aoe::advisor {

static void append(Stretches &stretches, Stretch next) {
  if (next.end <= next.start || !(next.weight > 0))
    return;
  if (!stretches.empty() && stretches.back().end >= next.start &&
      stretches.back().weight == next.weight)
    stretches.back().end = std::max(stretches.back().end, next.end);
  else
    stretches.push_back(next);
}

Stretches unite(StretchesRef left, StretchesRef right) {
  Stretches united;
  llvm::ArrayRef<Stretch> sides[] = {left, right};
  for (int64_t time = INT64_MIN; time != INT64_MAX;) {
    Stretch next{time, INT64_MAX, 0};
    for (llvm::ArrayRef<Stretch> &side : sides) {
      while (!side.empty() && side.front().end <= time)
        side = side.drop_front();
      if (side.empty())
        continue;
      bool hasStarted = side.front().start <= time;
      next.end = std::min(next.end,
                          hasStarted ? side.front().end : side.front().start);
      next.weight = std::max(next.weight, hasStarted ? side.front().weight : 0);
    }
    append(united, next);
    time = next.end;
  }
  return united;
}

Stretches unite(Stretches stretches) {
  if (!std::ranges::is_sorted(stretches, {}, &Stretch::start))
    std::ranges::sort(stretches, {}, &Stretch::start);
  // Few stretches overlap, so those are set aside and merged in afterwards.
  // Splitting them into two piles limits the depth of the recursion.
  std::array<Stretches, 2> overlapping;
  size_t kept = 0, dealt = 0;
  for (Stretch stretch : stretches) {
    Stretch *last = kept == 0 ? nullptr : &stretches[kept - 1];
    if (stretch.end <= stretch.start || !(stretch.weight > 0))
      continue;
    if (last && last->end >= stretch.start && last->weight == stretch.weight)
      last->end = std::max(last->end, stretch.end);
    else if (!last || last->end <= stretch.start)
      stretches[kept++] = stretch;
    else
      overlapping[dealt++ % 2].push_back(stretch);
  }
  stretches.resize(kept);
  for (Stretches &pile : overlapping)
    if (!pile.empty())
      stretches = unite(stretches, unite(std::move(pile)));
  return stretches;
}

Stretches clip(StretchesRef stretches, int64_t start, int64_t end) {
  Stretches parts;
  for (const auto *next =
           std::ranges::upper_bound(stretches, start, {}, &Stretch::end);
       next != stretches.end() && next->start < end; ++next)
    parts.push_back(
        {std::max(start, next->start), std::min(end, next->end), next->weight});
  return parts;
}

Stretches subtract(StretchesRef whole, StretchesRef removed) {
  Stretches rest;
  rest.reserve(whole.size() + removed.size());
  const auto *next = removed.begin();
  for (Stretch part : whole) {
    while (next != removed.end() && next->end <= part.start)
      ++next;
    for (const auto *cut = next; cut != removed.end() && cut->start < part.end;
         ++cut) {
      append(rest, {part.start, cut->start, part.weight});
      part.start = cut->end;
    }
    append(rest, part);
  }
  return rest;
}

double sumTime(StretchesRef stretches) {
  double time = 0;
  for (const Stretch &stretch : stretches)
    time += stretch.getTime();
  return time;
}

double intersect(StretchesRef stretches, Stretch part, Stretches *overlap) {
  double time = 0;
  for (const auto *next =
           std::ranges::upper_bound(stretches, part.start, {}, &Stretch::end);
       next != stretches.end() && next->start < part.end; ++next) {
    Stretch shared{std::max(part.start, next->start),
                   std::min(part.end, next->end),
                   std::clamp(part.weight, 0.0, 1.0)};
    time += double(shared.end - shared.start);
    if (overlap && shared.weight > 0)
      overlap->push_back(shared);
  }
  return time;
}

/// The time from the first step on the host to the last. If no step is marked,
/// it covers all events on the host.
static Stretch findHostWindow(const Profile &profile) {
  Stretch window{INT64_MAX, 0};
  auto extend = [&](int64_t start, int64_t end) {
    window = {std::min(window.start, start), std::max(window.end, end)};
  };
  for (const StepSpan &step : profile.stepSpans)
    extend(step.start, step.end);
  if (!profile.stepSpans.empty())
    return window;
  for (const Span &span : profile.garbageCollections)
    extend(span.start, span.getEnd());
  for (const Thread &thread : profile.threads)
    for (const Spans *spans : {&thread.calls, &thread.apis})
      for (const Span &span : *spans)
        extend(span.start, span.getEnd());
  return window;
}

/// The database export of 2024 counts a collective only while one of its tasks
/// runs. No version marks that export, but its own totals show it.
void Timeline::leaveOutPauses(const Profile &profile) {
  constexpr double rounding = 0.001;
  double own = 0;
  for (const StepTimes &step : profile.stepTimes)
    own += step.exposedCommunication;
  Stretches tasks;
  for (auto [start, end] : profile.communicationTasks)
    tasks.push_back({start, end});
  Stretches paused = subtract(communicating, unite(std::move(tasks)));
  double time = sumTime(paused);
  if (own == 0 || std::abs(sumTime(communicating) - time - own) >=
                      std::min(time / 2, rounding * own))
    return;
  communicating = subtract(communicating, paused);
  pauses = time;
}

Stretch Timeline::placeKernels(const Profile &profile) {
  bool usesAiCpu = llvm::any_of(profile.operators, [](const Operator &op) {
    return op.unit == Unit::AiCpu;
  });
  std::set<uint32_t> seenSteps;
  Stretch device{profile.kernels.front().start, 0};
  computing.reserve(profile.kernels.size());
  for (const Kernel &kernel : profile.kernels) {
    Unit unit = profile.getOperator(kernel).unit;
    append(unit == Unit::Communication ? communicating : computing,
           {kernel.start, kernel.getEnd()});
    if (usesAiCpu && unit != Unit::Communication && unit != Unit::AiCpu)
      append(onAiCore, {kernel.start, kernel.getEnd()});
    device.end = std::max(device.end, kernel.getEnd());
    if (seenSteps.insert(kernel.step).second)
      steps.push_back({kernel.step, kernel.start});
  }
  hiddenCommunication = sumTime(communicating);
  communicating = subtract(communicating, computing);
  hiddenCommunication -= sumTime(communicating);
  if (!profile.communicationTasks.empty())
    leaveOutPauses(profile);

  // Host events far from the kernels must not lengthen the timeline. They come
  // from another run, or the start times of the kernels were rebuilt.
  Stretch host = findHostWindow(profile), whole = device;
  constexpr int64_t farthest = 10'000'000'000;
  if (host.start <= device.end + farthest &&
      device.start <= host.end + farthest)
    whole = {std::min(host.start, device.start),
             std::max(host.end, device.end)};
  else if (!profile.stepTimes.empty())
    whole.start -= int64_t(profile.stepTimes.front().preparing);
  for (auto [start, end] : profile.unrecorded)
    unrecorded.push_back({start, end});
  idle =
      subtract(subtract(subtract(whole, unrecorded), communicating), computing);
  return device;
}

Stretch Timeline::layOutStepTimes(const Profile &profile) {
  constexpr int64_t latest = INT64_MAX / 2;
  int64_t time = 0;
  auto lay = [&](Stretches &part, double duration) {
    int64_t start = std::exchange(
        time, std::min<int64_t>(latest, time + std::llround(duration)));
    if (time > start)
      part.push_back({start, time});
  };
  // The preparation of each later step is part of the previous step's idle
  // time.
  lay(idle, profile.stepTimes.front().preparing);
  for (const StepTimes &step : profile.stepTimes) {
    steps.push_back({step.id, time});
    lay(computing, step.computing);
    lay(communicating, step.exposedCommunication);
    lay(idle, step.idle);
  }
  isPlaced = false;
  return {steps.front().start, time};
}

Timeline::Timeline(const Profile &profile) {
  hasDevice = !profile.kernels.empty() || !profile.stepTimes.empty();
  if (hasDevice) {
    Stretch device = profile.kernels.empty() ? layOutStepTimes(profile)
                                             : placeKernels(profile);
    gaps = idle;
    if (!gaps.empty() && gaps.front().start < device.start)
      gaps = gaps.drop_front();
    if (!gaps.empty() && gaps.back().end > device.end)
      gaps = gaps.drop_back();
  } else {
    append(idle, findHostWindow(profile));
    steps = profile.stepSpans;
  }
  total = sumTime(computing) + sumTime(communicating) + sumTime(idle);
  hasSteps = !steps.empty() && steps.front().id != none;
  if (steps.empty())
    steps.emplace_back();
  steps.front().start = INT64_MIN / 2;
  steps.back().end = INT64_MAX;
  for (auto [step, next] : pairNeighbours(steps))
    step.end = next.start;
}

std::vector<TypeTally> tallyTypes(const Profile &profile) {
  std::vector<Tally> byOperator(profile.operators.size());
  for (const Kernel &kernel : profile.kernels)
    byOperator[kernel.op].add(double(kernel.duration));
  std::map<llvm::StringRef, TypeTally> byType;
  for (auto [op, tally] : llvm::zip(profile.operators, byOperator)) {
    TypeTally &entry = byType[op.type];
    entry.add(tally.time, tally.calls);
    entry.type = op.type;
    entry.isCommunication = op.unit == Unit::Communication;
    if (!op.core.empty() && !llvm::is_contained(entry.cores, op.core))
      entry.cores.push_back(op.core);
  }
  std::vector<TypeTally> types;
  llvm::append_range(types, llvm::make_second_range(byType));
  rankBy(types, &TypeTally::time);
  return types;
}

} // namespace aoe::advisor
