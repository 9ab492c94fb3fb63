#ifndef AOE_TARGET_ASCEND_ESTIMATE_H
#define AOE_TARGET_ASCEND_ESTIMATE_H

#include "llvm/ADT/StringRef.h"

#include <cmath>

namespace aoe::npu {

/// A predicted time, and what limits it.
struct Estimate {
  double us = 0;
  llvm::StringRef bottleneck;
  /// Nine in ten measurements are within a factor of one plus this.
  double error = 0;
};

/// The time of activities that run side by side. They never overlap perfectly,
/// so two of equal length take longer than one, the more so the lower `order`
/// is.
inline double overlap(double order, std::initializer_list<double> times) {
  double longest = std::max(times);
  double sum = 0;
  for (double time : times)
    if (time > 0)
      sum += time == longest ? 1 : std::pow(time / longest, order);
  return longest > 0 ? longest * std::pow(sum, 1 / order) : 0;
}

/// The share of reuses that miss a cache. It rises steeply around `capacity`.
inline double missShare(double bytes, double capacity) {
  double load = bytes / capacity;
  double squared = load * load;
  double steep = squared * squared * squared * squared;
  return 1 - 1 / (1 + steep);
}

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_ESTIMATE_H
