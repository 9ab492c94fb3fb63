#include "Search.h"

#include "aoe/Support/Stopwatch.h"

#include "llvm/Support/xxhash.h"

#include <queue>

namespace aoe::tuning {
namespace {

/// Trials say something about each other only within one of these.
std::string findSetting(const Task &task) {
  return task.runner->getDevice() + "; " + task.model->getVersion();
}

/// Divides the budget among the searches: each gets one step, the costliest
/// first, and after that time in proportion to its share of the model's time.
class TaskScheduler {
public:
  TaskScheduler(Bank *bank, const TunerOptions &options)
      : bank(bank), options(options) {}

  Error add(const Task &task, Outcome &outcome) {
    if (task.runner && bank && !experience.contains(findSetting(task)))
      AOE_CHECK(bank->listTrials(findSetting(task))
                    .moveInto(experience[findSetting(task)]));
    uint64_t seed =
        llvm::xxh3_64bits(task.family.empty() ? task.key : task.family) ^
        options.seed;
    jobs.push_back(
        {&task, &outcome,
         task.runner ? createMeasuredSearch(task, options, seed,
                                            experience[findSetting(task)])
                     : createPredictedSearch(task, options.strategies, seed)});
    enqueue(jobs.size() - 1);
    return Error::success();
  }

  /// Returns whether every search came to its own end.
  Expected<bool> run() {
    while (!queue.empty() && hasTimeFor(jobs[queue.top().job])) {
      size_t index = queue.top().job;
      queue.pop();
      AOE_CHECK(advance(jobs[index]));
      if (jobs[index].search->isDone())
        AOE_CHECK(conclude(jobs[index]));
      else
        enqueue(index);
      reportProgress();
    }
    bool isComplete = queue.empty();
    for (; !queue.empty(); queue.pop())
      if (Job &job = jobs[queue.top().job]; job.isStarted)
        AOE_CHECK(conclude(job));
    return isComplete;
  }

private:
  struct Job {
    const Task *task;
    Outcome *outcome;
    std::unique_ptr<Search> search;
    bool isStarted = false;
    double spentSeconds = 0;
    double lastStepSeconds = 0;
  };

  struct Claim {
    bool isFirst;
    double priority;
    size_t job;
    auto operator<=>(const Claim &) const = default;
  };

  void enqueue(size_t index) {
    const Job &job = jobs[index];
    double modelUs = job.task->observedUs > 0
                         ? job.task->observedUs
                         : double(job.task->count) * job.search->getBestUs();
    queue.push({!job.isStarted,
                job.isStarted ? modelUs / job.spentSeconds : modelUs, index});
  }

  bool hasTimeFor(const Job &job) const {
    return stopwatch.seconds() + job.lastStepSeconds + reservedSeconds <
           options.budgetSeconds;
  }

  Error advance(Job &job) {
    Search &search = *job.search;
    reservedSeconds -= search.getSecondsToConclude();
    trials -= search.getTrials();
    Stopwatch step;
    AOE_CHECK(search.step());
    job.isStarted = true;
    job.lastStepSeconds = step.seconds();
    job.spentSeconds += job.lastStepSeconds;
    reservedSeconds += search.getSecondsToConclude();
    trials += search.getTrials();
    return Error::success();
  }

  /// Banks each result as it comes, so that an interrupted run keeps it.
  Error conclude(Job &job) {
    reservedSeconds -= job.search->getSecondsToConclude();
    AOE_TRY(*job.outcome, job.search->conclude());
    if (!bank || job.outcome->kind == Outcome::Kind::Failed)
      return Error::success();
    return bank->inTransaction([&]() -> Error {
      AOE_CHECK(bank->store(job.task->key, job.outcome->record));
      if (!job.task->runner)
        return Error::success();
      std::vector<Trial> own;
      llvm::copy_if(
          experience[findSetting(*job.task)], std::back_inserter(own),
          [&](const Trial &trial) { return trial.key == job.task->key; });
      return bank->storeTrials(findSetting(*job.task), job.task->key, own);
    });
  }

  void reportProgress() const {
    if (!options.onProgress)
      return;
    double byTasks = 1 - double(queue.size()) / double(jobs.size());
    double byTime = stopwatch.seconds() / options.budgetSeconds;
    options.onProgress(std::min(std::max(byTasks, byTime), 1.0), trials);
  }

  Bank *bank;
  const TunerOptions &options;
  Stopwatch stopwatch;
  std::map<std::string, std::vector<Trial>> experience;
  std::vector<Job> jobs;
  std::priority_queue<Claim> queue;
  /// What concluding the unfinished searches will take.
  double reservedSeconds = 0;
  int64_t trials = 0;
};

} // namespace

Expected<std::optional<Record>> findUsableRecord(Bank &bank, const Task &task) {
  // Where there is hardware to ask, a prediction is no answer.
  AOE_TRY(std::optional<Record> record,
          bank.find(task.key, task.runner ? "" : task.model->getVersion()));
  if (record && llvm::errorToBool(task.space->check(record->schedule)) &&
      record->schedule != task.space->getDefault())
    return std::nullopt;
  return record;
}

Expected<TunerResult> tune(llvm::ArrayRef<Task> tasks, Bank *bank,
                           const TunerOptions &options) {
  TunerResult result{std::vector<Outcome>(tasks.size())};
  TaskScheduler scheduler(bank, options);
  for (auto [task, outcome] : llvm::zip(tasks, result.outcomes)) {
    std::optional<Record> banked;
    if (bank) {
      AOE_TRY(banked, findUsableRecord(*bank, task));
    }
    if (banked) {
      outcome = {Outcome::Kind::Banked, *banked};
      continue;
    }
    outcome.record = predictDefault(task);
    AOE_CHECK(scheduler.add(task, outcome));
  }
  AOE_TRY(bool isComplete, scheduler.run());
  result.isCutShort = !isComplete;
  return result;
}

} // namespace aoe::tuning
