#include "Timeline.h"

#include "aoe/Support/Rank.h"

#include "llvm/ADT/STLExtras.h"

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

Stretches unite(const Stretches &left, const Stretches &right) {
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
  // Few overlap, so those are set aside and merged in afterwards. Dealing them
  // to two piles bounds the depth.
  Stretches united;
  std::array<Stretches, 2> overlapping;
  size_t dealt = 0;
  for (Stretch stretch : stretches)
    if (united.empty() || united.back().end <= stretch.start ||
        united.back().weight == stretch.weight)
      append(united, stretch);
    else
      overlapping[dealt++ % 2].push_back(stretch);
  stretches = {};
  for (Stretches &pile : overlapping)
    if (!pile.empty())
      united = unite(united, unite(std::move(pile)));
  return united;
}

Stretches subtract(const Stretches &whole, const Stretches &removed) {
  Stretches rest;
  auto next = removed.begin();
  for (Stretch part : whole) {
    while (next != removed.end() && next->end <= part.start)
      ++next;
    for (auto cut = next; cut != removed.end() && cut->start < part.end;
         ++cut) {
      append(rest, {part.start, cut->start, part.weight});
      part.start = cut->end;
    }
    append(rest, part);
  }
  return rest;
}

double sumTime(const Stretches &stretches) {
  double time = 0;
  for (const Stretch &stretch : stretches)
    time += stretch.getTime();
  return time;
}

double intersect(const Stretches &stretches, Stretch part, Stretches *overlap) {
  double time = 0;
  for (auto next =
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

/// From the first host step to the last or, without any, over all host events.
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

void Timeline::placeKernels(const Profile &profile) {
  std::map<uint32_t, int64_t> startOfStep;
  Stretch device{profile.kernels.front().start, 0};
  for (const Kernel &kernel : profile.kernels) {
    Unit unit = profile.getOperator(kernel).unit;
    append(unit == Unit::Communication ? communicating : computing,
           {kernel.start, kernel.getEnd()});
    if (unit != Unit::Communication && unit != Unit::AiCpu)
      append(onAiCore, {kernel.start, kernel.getEnd()});
    device.end = std::max(device.end, kernel.getEnd());
    if (startOfStep.try_emplace(kernel.step, kernel.start).second)
      steps.push_back({kernel.step, kernel.start});
  }
  hiddenCommunication = sumTime(communicating);
  communicating = subtract(communicating, computing);
  hiddenCommunication -= sumTime(communicating);
  gaps = subtract(subtract({device}, computing), communicating);

  // A trace of some other run, or rebuilt start times, must not stretch it.
  Stretch host = findHostWindow(profile);
  if (host.start <= device.end && device.start <= host.end)
    hostOnly = subtract({host}, {device});
  else if (!profile.stepTimes.empty())
    append(hostOnly, {device.start - int64_t(profile.stepTimes[0].preparing),
                      device.start});
}

void Timeline::layOutStepTimes(const Profile &profile) {
  constexpr int64_t latest = INT64_MAX / 2;
  int64_t time = 0;
  auto lay = [&](Stretches &part, double duration) {
    int64_t start = std::exchange(
        time, std::min<int64_t>(latest, time + std::llround(duration)));
    append(part, {start, time});
  };
  // A later step's preparation is in the idle time of the one before.
  lay(hostOnly, profile.stepTimes.front().preparing);
  for (const StepTimes &step : profile.stepTimes) {
    steps.push_back({step.id, time});
    lay(computing, step.computing);
    lay(communicating, step.exposedCommunication);
    lay(gaps, step.idle);
  }
  isPlaced = false;
}

Timeline::Timeline(const Profile &profile) {
  if (!profile.kernels.empty()) {
    placeKernels(profile);
  } else if (!profile.stepTimes.empty()) {
    layOutStepTimes(profile);
  } else {
    hasDevice = false;
    append(hostOnly, findHostWindow(profile));
    steps = profile.stepSpans;
  }
  idle = unite(gaps, hostOnly);
  total = sumTime(computing) + sumTime(communicating) + sumTime(idle);
  hasSteps = !steps.empty() && steps.front().id != none;
  if (steps.empty())
    steps.emplace_back();
  steps.front().start = INT64_MIN / 2;
  steps.back().end = INT64_MAX;
  for (auto [step, next] : llvm::zip(steps, llvm::drop_begin(steps)))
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
