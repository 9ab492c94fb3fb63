#ifndef AOE_TUNING_TUNER_H
#define AOE_TUNING_TUNER_H

#include "aoe/Tuning/Bank.h"
#include "aoe/Tuning/Strategy.h"
#include "aoe/Tuning/Task.h"

#include <functional>

namespace aoe::tuning {

struct Outcome {
  enum class Kind : uint8_t {
    /// Found in the bank; `record.trials` were made by an earlier run.
    Banked,
    /// Better than the default by more than the noise or the model's error.
    Improved,
    /// Searched, and the default stays.
    Unchanged,
    /// The budget ended first. The record holds the default's predicted time.
    Unreached,
    /// The default itself does not run. The record is as for Unreached.
    Failed
  };

  Kind kind = Kind::Unreached;
  Record record;
  /// Why the task failed or, otherwise, why some of its candidates did.
  std::string failure;
  /// For a measured search, the default's time and each one that beat all
  /// before, by trial.
  std::vector<std::pair<int64_t, double>> progress;
};

struct TunerOptions {
  double budgetSeconds = 0;
  std::vector<StrategyKind> strategies;
  uint64_t seed = 0;
  /// Told the share of the work that is done, and the trials so far.
  std::function<void(double, int64_t)> onProgress;
  /// If set, a measured search ends after so many trials, and not when it stops
  /// gaining.
  std::optional<int64_t> trials;
};

struct TunerResult {
  /// One for each task, in order.
  std::vector<Outcome> outcomes;
  /// Whether the budget ended before every search had.
  bool isCutShort = false;
};

/// Tunes the tasks that `bank` lacks, spending the budget on those that take
/// most of the model's time, and banks the results. `bank` may be null.
Expected<TunerResult> tune(llvm::ArrayRef<Task> tasks, Bank *bank,
                           const TunerOptions &options);

/// The task's banked record, if it has one whose schedule is legal.
Expected<std::optional<Record>> findUsableRecord(Bank &bank, const Task &task);

} // namespace aoe::tuning

#endif // AOE_TUNING_TUNER_H
