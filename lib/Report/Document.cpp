#include "Document.h"

#include "aoe/Support/Error.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace aoe::report {

std::string formatTime(double microseconds) {
  if (microseconds >= 1e4)
    return fmt::format("{:.1f} ms", microseconds / 1e3);
  return fmt::format("{:.1f} us", microseconds);
}

std::string formatSaving(double microseconds) {
  return microseconds > 0 ? formatTime(microseconds) : "-";
}

static std::string describeHeadline(const Result &result) {
  const Total &total = result.total;
  if (total.baselineUs == 0)
    return "No task could be timed.";
  if (total.deliveredUs == 0)
    return fmt::format("{} ({}); no saving is delivered.",
                       formatTime(total.baselineUs), total.source);
  return fmt::format("{} -> {} ({}), {:.2f}x faster.",
                     formatTime(total.baselineUs),
                     formatTime(total.getBestUs()), total.source,
                     total.baselineUs / total.getBestUs());
}

static std::string describeCoverage(const Coverage &coverage) {
  return fmt::format(
      "We can tune {:.0f}% of the {}; {:.0f}% can reach the bank.",
      100 * coverage.share,
      coverage.observedUs > 0 ? fmt::format("compute time ({}, measured)",
                                            formatTime(coverage.observedUs))
                              : "operator calls",
      100 * coverage.bankShare);
}

static std::vector<std::string> describeFacts(const Result &result) {
  std::map<std::string, int64_t> byStatus;
  int64_t trials = 0;
  int64_t untimed = 0;
  for (const TaskResult &task : result.tasks) {
    ++byStatus[task.status];
    trials += task.trials;
    untimed += !task.isTimed();
  }
  std::vector<std::string> statuses;
  for (const auto &[status, count] : byStatus)
    statuses.push_back(fmt::format("{} {}", count, status));
  std::vector<std::string> facts{
      fmt::format("{}: {} dynamic, {} opaque.",
                  countOf(result.graph.operators, "operator"),
                  result.graph.dynamicOperators, result.graph.opaqueOperators),
      fmt::format("{}{}{}; {}.", countOf(int64_t(result.tasks.size()), "task"),
                  statuses.empty() ? "" : ": ", fmt::join(statuses, ", "),
                  countOf(trials, "trial"))};
  if (result.graph.format != "onnx" && result.graph.format != "mlir" &&
      !result.tasks.empty())
    facts.push_back(describeCoverage(result.coverage));
  if (!result.chips.empty())
    facts.push_back(fmt::format("The source's chip is {}.",
                                fmt::join(result.chips, " or ")));
  if (result.gears.size() > 1)
    facts.emplace_back(
        result.gearCandidates.empty()
            ? "The total is for one run of each gear."
            : "The total is for all observed runs, each padded to its gear.");
  if (untimed > 0)
    facts.push_back(
        fmt::format("The total leaves out {} that could not be timed.",
                    countOf(untimed, "task")));
  if (result.search.isCutShort)
    facts.emplace_back("The budget cut the search short. A larger one may find "
                       "more, in a new bank.");
  if (result.total.rewritesUs > 0)
    facts.push_back(fmt::format(
        "Rewrites bring {} ({}) of the saving, so compile the optimised model.",
        formatTime(result.total.rewritesUs), result.total.source));
  llvm::append_range(facts, result.checks);
  if (result.total.adviceUs > 0)
    facts.push_back(fmt::format("Advice worth {} (predicted) is listed apart, "
                                "and is not in the headline.",
                                formatTime(result.total.adviceUs)));
  facts.push_back(result.basis);
  return facts;
}

static Section describeDynamicDims(const Result &result) {
  Section section{"Dynamic dimensions",
                  "An operator with a dynamic shape cannot be tuned.",
                  {{"Symbol"}, {"Origin"}, {"Operators", true}, {"Fix"}}};
  for (const DynamicDim &dim : result.dynamicDims)
    section.rows.push_back(
        {{dim.symbol, dim.origin, std::to_string(dim.operators), dim.fix}});
  return section;
}

static std::string describeWarning(const Suggestion &warning) {
  if (warning.operators.empty())
    return warning.message;
  size_t others = warning.operators.size() - 1;
  return fmt::format("node '{}'{}: {}", warning.operators.front(),
                     others > 0 ? fmt::format(" and {} more", others) : "",
                     warning.message);
}

static Section describeGears(const Result &result) {
  Section section{"Gears",
                  "Each is tuned by itself. Times are for one run.",
                  {{"Sizes"},
                   {"Runs", true},
                   {"Default", true},
                   {"Best", true},
                   {"Source"}}};
  for (const Gear &gear : result.gears)
    section.rows.push_back(
        {{gear.sizes, std::to_string(gear.calls), formatTime(gear.baselineUs),
          formatTime(gear.bestUs), result.total.source}});
  return section;
}

static Section describeSkipped(const Result &result) {
  Section section{"Left out",
                  "These parts of the input are not in the result.",
                  {{"Source"}, {"Reason"}}};
  for (const Skipped &skipped : result.skipped)
    section.rows.push_back({{skipped.source, skipped.reason}});
  return section;
}

static std::string listInputs(llvm::ArrayRef<std::string> inputs) {
  constexpr size_t maxListed = 3;
  return llvm::join(inputs.take_front(maxListed), ", ") +
         (inputs.size() > maxListed ? ", ..." : "");
}

static std::string describeSource(const TaskResult &task) {
  if (task.error == 0)
    return task.source;
  return fmt::format("{} -{:.0f}/+{:.0f}%", task.source,
                     100 * task.error / (1 + task.error), 100 * task.error);
}

static Row describeTask(const TaskResult &task, bool isProfile) {
  Row row{{task.op, listInputs(task.inputs), std::to_string(task.count)}};
  if (isProfile)
    row.cells.push_back(formatTime(task.observedUs / double(task.count)));
  if (task.isTimed())
    llvm::append_values(row.cells, formatTime(task.baselineUs),
                        formatTime(task.bestUs), describeSource(task),
                        task.status, task.delivery, task.bottleneck);
  else
    llvm::append_values(row.cells, task.status, task.note);
  std::vector<std::string> schedule;
  for (const auto &[name, value] : task.schedule)
    schedule.push_back(fmt::format("{}={}", name, value));
  row.details = {"Nodes: " + llvm::join(task.names, ", "),
                 "Operators: " + llvm::join(task.fusedOps, ", ")};
  if (task.isTimed())
    llvm::append_values(row.details, "Delivery: " + task.deliveryReason,
                        "Schedule: " + llvm::join(schedule, " "),
                        fmt::format("Trials: {}", task.trials));
  if (task.isTimed() && !task.note.empty())
    row.details.push_back("Note: " + task.note);
  return row;
}

static std::vector<Section> describeTasks(const Result &result) {
  std::vector<Column> timed{{"Task"},          {"Inputs"},     {"Count", true},
                            {"Default", true}, {"Best", true}, {"Source"},
                            {"Status"},        {"Delivery"}};
  if (llvm::any_of(result.tasks, [](const TaskResult &task) {
        return !task.bottleneck.empty();
      }))
    timed.push_back({"Limited by"});
  Section delivered{"Delivered savings",
                    "These schedules reach the model. Times are for one call.",
                    timed};
  Section advised{"Advice: tilings",
                  "These gains are not in the headline, since they may not "
                  "reach the device.",
                  timed};
  Section unchanged{
      "Tasks that keep their default",
      "Nothing beat the default by more than the noise or the model's error.",
      timed};
  Section untuned{
      "Tasks that were not tuned",
      "These are not in the total.",
      {{"Task"}, {"Inputs"}, {"Count", true}, {"Status"}, {"Reason"}}};

  bool isProfile = result.coverage.observedUs > 0;
  for (Section *section : {&delivered, &advised, &unchanged, &untuned})
    if (isProfile)
      section->columns.insert(section->columns.begin() + 3, {"Measured", true});

  auto tasks = llvm::to_vector(llvm::make_pointer_range(result.tasks));
  llvm::sort(tasks, [](const TaskResult *lhs, const TaskResult *rhs) {
    auto weigh = [](const TaskResult *task) {
      return std::tuple(task->observedUs,
                        double(task->count) * task->baselineUs, task->count);
    };
    return std::pair(weigh(lhs), rhs) > std::pair(weigh(rhs), lhs);
  });
  for (const TaskResult *task : tasks) {
    Section *section = task->delivery == "bank" ? &delivered : &advised;
    if (task->bestUs >= task->baselineUs)
      section = task->isTimed() ? &unchanged : &untuned;
    section->rows.push_back(describeTask(*task, isProfile));
    section->rows.back().cells.resize(section->columns.size());
  }
  return {delivered, advised, unchanged, untuned};
}

static Section describeFusions(const Result &result) {
  std::map<std::string, std::pair<double, std::vector<std::string>>> byPattern;
  for (const Fusion &fusion : result.fusions) {
    if (fusion.isApplied)
      continue;
    byPattern[fusion.pattern].first += fusion.savingUs;
    byPattern[fusion.pattern].second.push_back(
        llvm::join(fusion.operators, ", "));
  }
  std::multimap<double, Row, std::greater<>> bySaving;
  for (const auto &[pattern, sum] : byPattern)
    bySaving.emplace(sum.first, Row{{pattern, std::to_string(sum.second.size()),
                                     formatSaving(sum.first)},
                                    sum.second});
  auto rows = llvm::make_second_range(bySaving);
  return {"Advice: fusions",
          "One kernel could run each of these groups. There is no saving where "
          "the target fuses the group by itself, or where a shape is dynamic.",
          {{"Pattern"}, {"Places", true}, {"Predicted saving", true}},
          {rows.begin(), rows.end()}};
}

Document describe(const Result &result) {
  Document document{fmt::format("{} on {} ({})", result.graph.name,
                                result.target, result.targetDescription),
                    describeHeadline(result),
                    describeFacts(result),
                    {describeGears(result), describeDynamicDims(result),
                     describeHazards(result),
                     describeChanges(result, "applied"),
                     describeChanges(result, "undone")}};
  llvm::transform(result.warnings, std::back_inserter(document.warnings),
                  describeWarning);
  if (!result.modelFile.empty())
    document.nextSteps.emplace_back("Model", result.modelFile);
  for (const std::string &file : result.bankFiles)
    document.nextSteps.emplace_back("Bank", file);
  if (!result.atcFlags.empty())
    document.nextSteps.emplace_back("ATC", result.atcFlags);
  if (!result.environment.empty())
    document.nextSteps.emplace_back(
        "Next run", "export " + llvm::join(result.environment, " "));
  llvm::append_range(document.sections, describeTasks(result));
  llvm::append_values(document.sections, describeFusions(result),
                      describeChanges(result, "suggested"),
                      describeBlocked(result), describeSkipped(result));
  std::erase_if(document.sections,
                [](const Section &section) { return section.rows.empty(); });
  return document;
}

} // namespace aoe::report
