// Where a profile's time goes, and the ledger that keeps a saving from being
// counted twice. Times are in nanoseconds.

#ifndef AOE_LIB_ADVISOR_TIMELINE_H
#define AOE_LIB_ADVISOR_TIMELINE_H

#include "aoe/Profile/Profile.h"

namespace aoe::advisor {

/// A stretch of the timeline, of which the share `weight` counts.
struct Stretch {
  int64_t start = 0, end = 0;
  double weight = 1;

  double getTime() const { return double(end - start) * weight; }
};

/// Sorted and disjoint, once `unite` has made them.
using Stretches = std::vector<Stretch>;
using StretchesRef = llvm::ArrayRef<Stretch>;

/// Where two overlap, the larger weight holds.
Stretches unite(Stretches stretches);
Stretches unite(StretchesRef left, StretchesRef right);
Stretches subtract(StretchesRef whole, StretchesRef removed);
double sumTime(StretchesRef stretches);

/// The parts of `stretches` in a window, with their own weights.
Stretches clip(StretchesRef stretches, int64_t start, int64_t end);

/// Returns the time that `part` shares with `stretches`, and adds that overlap
/// to `overlap` with the part's weight.
double intersect(StretchesRef stretches, Stretch part,
                 Stretches *overlap = nullptr);

struct Timeline {
  explicit Timeline(const profile::Profile &profile);
  Timeline(const Timeline &) = delete;
  Timeline &operator=(const Timeline &) = delete;

  /// These three are disjoint, and make up the whole.
  Stretches computing, communicating, idle;
  /// The part of `idle` between the first kernel and the last.
  StretchesRef gaps;
  /// Where an AI Core computes. Empty if nothing runs on the AI CPU.
  Stretches onAiCore;
  double total = 0, hiddenCommunication = 0;
  /// False where only the parts' sizes are known, and not their places.
  bool isPlaced = true;
  bool hasDevice = true;

  /// Sorted. A profile that marks no step is one.
  std::vector<profile::StepSpan> steps;
  bool hasSteps = true;

  double toStepUs(double time) const {
    return time / 1e3 / double(steps.size());
  }
  double toShare(double time) const { return total > 0 ? time / total : 0; }

private:
  /// Each returns the stretch from the first kernel to the last.
  Stretch placeKernels(const profile::Profile &profile);
  Stretch layOutStepTimes(const profile::Profile &profile);
};

/// The calls and time of something, for ranking.
struct Tally {
  int64_t calls = 0;
  double time = 0;

  void add(double duration, int64_t count = 1) {
    calls += count;
    time += duration;
  }
};

struct TypeTally : Tally {
  llvm::StringRef type;
  std::vector<llvm::StringRef> cores;
  bool isCommunication = false;
};

/// The costliest first.
std::vector<TypeTally> tallyTypes(const profile::Profile &profile);

} // namespace aoe::advisor

#endif // AOE_LIB_ADVISOR_TIMELINE_H
