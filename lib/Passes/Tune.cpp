#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Passes/PassSupport.h"
#include "aoe/Support/ProgressBar.h"
#include "aoe/Target/Subgraphs.h"
#include "aoe/Tuning/Tuner.h"

using namespace mlir;
using namespace aoe::ascend;
using namespace aoe::tuning;

namespace aoe {
#define GEN_PASS_DEF_TUNE
#include "aoe/Passes/Passes.h.inc"

namespace {

void markUntuned(const TaskGroup &group, TaskStatus status, TimeSource source,
                 StringRef reason) {
  for (SubgraphOp place : group.places) {
    place.removeScheduleAttr();
    place.setTuningAttr(TuningAttr::get(place.getContext(), status, source, 0,
                                        0, 0, reason, nullptr,
                                        BankUpdate::None));
  }
}

TaskStatus statusOf(Outcome::Kind kind) {
  switch (kind) {
  case Outcome::Kind::Banked:
    return TaskStatus::Banked;
  case Outcome::Kind::Improved:
    return TaskStatus::Tuned;
  case Outcome::Kind::Failed:
    return TaskStatus::Failed;
  case Outcome::Kind::Unchanged:
  case Outcome::Kind::Unreached:
    return TaskStatus::Default;
  }
  llvm_unreachable("unhandled outcome");
}

void attach(const TaskGroup &group, const Outcome &outcome) {
  const Record &record = outcome.record;
  std::string note = outcome.failure;
  if (outcome.kind == Outcome::Kind::Unreached)
    note = "the budget ended before its turn";
  else if (note.empty() && record.trials == 0)
    note = "it has no alternatives that we can compare with the default";
  Extents pairs;
  for (auto [trial, us] : outcome.progress)
    pairs.append({trial, toNanoseconds(us)});
  auto progress =
      pairs.empty()
          ? nullptr
          : DenseI64ArrayAttr::get(group.places.front()->getContext(), pairs);
  for (SubgraphOp place : group.places) {
    setSchedule(place, record.schedule);
    place.setTuningAttr(TuningAttr::get(
        place.getContext(), statusOf(outcome.kind),
        record.isMeasured ? TimeSource::Measured : TimeSource::Predicted,
        toNanoseconds(record.baselineUs), toNanoseconds(record.bestUs),
        outcome.kind == Outcome::Kind::Banked ? 0 : record.trials, note,
        progress, BankUpdate::None));
  }
}

/// The group's task, or nothing once it is marked with the reason.
std::optional<Task> createTaskOrMark(const TaskGroup &group, Target &target) {
  SubgraphOp subgraph = group.places.front();
  TimeSource source = target.getTraits().source;
  SmallVector<Operation *> operators = subgraph.getOperators();
  if (!isa<OpaqueOp>(operators.front()) &&
      !llvm::all_of(operators, hasStaticShapes)) {
    markUntuned(group, TaskStatus::Dynamic, source, "a shape is dynamic");
    return std::nullopt;
  }
  Expected<Task> task = target.createTask(subgraph);
  if (!task) {
    markUntuned(group, TaskStatus::Unsupported, source,
                toString(task.takeError()));
    return std::nullopt;
  }
  task->key = group.identity.key;
  task->count = group.calls;
  task->observedUs = group.observedUs;
  return std::move(*task);
}

class Tune : public impl::TuneBase<Tune> {
public:
  using Base::Base;

  void runOnOperation() override {
    if (failed(withTarget(getOperation(), target, {threads, socConfig},
                          [&](Target &hardware, ArrayRef<Graph> graphs) {
                            return tuneAll(hardware, graphs);
                          })))
      signalPassFailure();
    markAllAnalysesPreserved();
  }

private:
  Error tuneAll(Target &hardware, ArrayRef<Graph> graphs) {
    if (!(budget >= 0))
      return makeError("budget must be a number of seconds, but is '{}'",
                       budget.getValue());
    AOE_TRY(std::vector<StrategyKind> strategies, parseStrategies(strategy));
    AOE_TRY(std::optional<StringRef> folder, parseFolder("bank", bank));
    std::unique_ptr<Bank> records;
    if (folder)
      AOE_CHECK(Bank::open(*folder).moveInto(records));

    AOE_TRY(std::string warning, hardware.attachDevice(device, deviceTimeout));
    if (!warning.empty())
      emitWarning(UnknownLoc::get(&getContext()), warning);

    std::vector<TaskGroup> groups;
    std::vector<Task> tasks;
    for (const TaskGroup &group : groupByTask(graphs, hardware)) {
      if (std::optional<Task> task = createTaskOrMark(group, hardware)) {
        groups.push_back(group);
        tasks.push_back(std::move(*task));
      }
    }
    ProgressBar progress("tuning", "trials");
    AOE_TRY(TunerResult result,
            tune(tasks, records.get(),
                 {budget, strategies, seed, [&](double share, int64_t trials) {
                    progress.update(share, trials);
                  }}));
    for (auto [group, outcome] : llvm::zip(groups, result.outcomes))
      attach(group, outcome);
    getOperation()->setAttr(attr::search,
                            SearchAttr::get(&getContext(), hardware.getName(),
                                            strategy, seed, result.isCutShort));
    return Error::success();
  }
};

} // namespace
} // namespace aoe
