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

/// Where two overlap, the larger weight holds.
Stretches unite(Stretches stretches);
Stretches unite(const Stretches &left, const Stretches &right);
Stretches subtract(const Stretches &whole, const Stretches &removed);
double sumTime(const Stretches &stretches);

/// Returns the time that `part` shares with `stretches`, and adds that overlap
/// to `overlap` with the part's weight.
double intersect(const Stretches &stretches, Stretch part,
                 Stretches *overlap = nullptr);

struct Timeline {
  explicit Timeline(const profile::Profile &profile);

  /// These four are disjoint, and make up the whole. `hostOnly` is before the
  /// first kernel and after the last.
  Stretches computing, communicating, gaps, hostOnly;
  /// The last two together.
  Stretches idle;
  /// Where an AI Core computes.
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
  void placeKernels(const profile::Profile &profile);
  void layOutStepTimes(const profile::Profile &profile);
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
