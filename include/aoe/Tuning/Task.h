// What a target provides so that one of its kernels can be tuned.

#ifndef AOE_TUNING_TASK_H
#define AOE_TUNING_TASK_H

#include "aoe/Tuning/Schedule.h"

#include "llvm/ADT/ArrayRef.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace aoe::tuning {

/// The values of one decision, ordered so that neighbours behave alike.
using Knob = std::vector<int64_t>;

/// The legal schedules of one task.
class Space {
public:
  virtual ~Space() = default;

  /// The decisions to search.
  virtual std::vector<Knob> getKnobs() const = 0;

  /// The schedule for one value of each knob, if it is legal.
  virtual std::optional<Schedule>
  decode(llvm::ArrayRef<int64_t> values) const = 0;

  /// Legal schedules that the knobs do not reach, and that are few enough to
  /// try them all.
  virtual std::vector<Schedule> getListed() const { return {}; }

  /// What the task gets without tuning, and the baseline of any gain.
  virtual Schedule getDefault() const = 0;

  /// Says which rule a schedule from outside the search breaks.
  virtual Error check(const Schedule &schedule) const = 0;
};

/// Numbers by which alike trials are near each other. A difference of 1 in any
/// should matter about as much as in any other.
struct Features {
  std::vector<double> task, schedule;
};

class CostModel {
public:
  virtual ~CostModel() = default;

  /// The time of one call. `schedule` must be legal.
  virtual double predictUs(const Schedule &schedule) const = 0;

  /// What the search ranks by. All tasks of one family give the same.
  virtual double predictForFamilyUs(const Schedule &schedule) const {
    return predictUs(schedule);
  }

  /// By default the logarithms of the schedule's values, with all tasks alike.
  virtual Features describe(const Schedule &schedule) const;

  /// Changes whenever predictions do, so that banked ones expire.
  virtual std::string getVersion() const = 0;

  /// The share of the baseline that a schedule's predicted gain must exceed to
  /// count.
  virtual double getRelativeError(const Schedule &) const {
    return unvalidatedError;
  }

  static constexpr double unvalidatedError = 0.15;
};

/// The times of single calls or, if there are none, why the schedule failed.
struct Measurement {
  std::vector<double> samplesUs;
  std::string failure;
  /// Whether the machine was to blame, so that the schedule may be tried again.
  bool isDiscarded = false;
};

enum class Effort : uint8_t { Screen, Confirm };

/// Runs schedules on real hardware.
class Runner {
public:
  virtual ~Runner() = default;

  /// Checks each schedule's output against the reference, and times those that
  /// pass. Their calls are interleaved, so that equally placed samples pair up.
  /// An error means that the runner itself is unusable.
  virtual Expected<std::vector<Measurement>>
  measure(llvm::ArrayRef<Schedule> schedules, Effort effort) = 0;

  /// Why no schedule can take effect here, so that searching is futile; or
  /// nothing.
  virtual Expected<std::string> findObstacle() { return ""; }

  virtual std::string getDevice() const = 0;
  virtual std::string getToolchain() const = 0;
};

struct StationInfo {
  /// The name of the target that it measures for.
  std::string target;
  /// What it is, in a form that this target reads.
  std::string hardware;
  /// As its runners give them.
  std::string device, toolchain;
  /// The device's number on its machine.
  int64_t number = 0;
};

/// A processor or a device that measures one thing at a time, and that knows a
/// task by its key alone.
class Station {
public:
  virtual ~Station() = default;

  virtual StationInfo describe() const = 0;

  /// The runner must not outlive the station.
  virtual Expected<std::unique_ptr<Runner>>
  createRunner(llvm::StringRef key) = 0;

  /// Once this returns true, its runners give up what they are measuring.
  std::function<bool()> isOverdue = [] { return false; };
};

struct Task {
  /// Canonical text that is equal exactly for equal work.
  std::string key;
  /// The number of places in the model where it occurs.
  int64_t count = 1;
  std::unique_ptr<Space> space;
  std::unique_ptr<CostModel> model;
  /// Null where there is no hardware, and the model alone decides.
  std::unique_ptr<Runner> runner;
  /// Set where several tasks have to share one schedule in the end. It seeds
  /// the search in place of the key, so that they agree.
  std::string family;
  /// What a profile measured for all its places, which then weighs the task.
  double observedUs = 0;
  /// Runners on further hardware like `runner`'s, in one order for all tasks.
  std::vector<std::unique_ptr<Runner>> otherRunners;
  /// Why it is only to be looked up, and not searched; or nothing.
  std::string exclusion;

  void addRunner(std::unique_ptr<Runner> added) {
    (runner ? otherRunners.emplace_back() : runner) = std::move(added);
  }
};

} // namespace aoe::tuning

#endif // AOE_TUNING_TASK_H
