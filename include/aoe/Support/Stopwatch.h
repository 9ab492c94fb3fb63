#ifndef AOE_SUPPORT_STOPWATCH_H
#define AOE_SUPPORT_STOPWATCH_H

#include <chrono>

namespace aoe {

/// Wall time since construction.
class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }
  double microseconds() const { return seconds() * 1e6; }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

} // namespace aoe

#endif // AOE_SUPPORT_STOPWATCH_H
