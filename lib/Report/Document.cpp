#include "Document.h"

#include "aoe/Support/Error.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace aoe::report {

static std::string formatTime(double microseconds) {
  if (microseconds >= 1e4)
    return fmt::format("{:.1f} ms", microseconds / 1e3);
  return fmt::format("{:.1f} us", microseconds);
}

static std::string formatSaving(double microseconds) {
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
  if (untimed > 0)
    facts.push_back(
        fmt::format("The total leaves out {} that could not be timed.",
                    countOf(untimed, "task")));
  if (result.search.isCutShort)
    facts.emplace_back("The budget cut the search short. A larger one may find "
                       "more, in a new bank.");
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

static Row describeTask(const TaskResult &task) {
  Row row{{task.op, llvm::join(task.inputs, ", "),
           std::to_string(task.names.size())}};
  if (task.isTimed())
    llvm::append_values(row.cells, formatTime(task.baselineUs),
                        formatTime(task.bestUs), task.source, task.status,
                        task.delivery);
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

  auto tasks = llvm::to_vector(llvm::make_pointer_range(result.tasks));
  llvm::sort(tasks, [](const TaskResult *lhs, const TaskResult *rhs) {
    return std::tuple(lhs->getCount() * lhs->baselineUs, lhs->names.size(),
                      rhs) > std::tuple(rhs->getCount() * rhs->baselineUs,
                                        rhs->names.size(), lhs);
  });
  for (const TaskResult *task : tasks) {
    Section *section = task->delivery == "bank" ? &delivered : &advised;
    if (task->bestUs >= task->baselineUs)
      section = task->isTimed() ? &unchanged : &untuned;
    section->rows.push_back(describeTask(*task));
  }
  return {delivered, advised, unchanged, untuned};
}

namespace {

/// The findings of one pattern or rule, as one row.
struct Tally {
  double savingUs = 0;
  std::vector<std::string> places;
};

} // namespace

template <typename Finding, typename Name, typename Describe>
static std::vector<Row> tally(const std::vector<Finding> &findings, Name name,
                              Describe describePlace) {
  std::map<std::string, Tally> byName;
  for (const Finding &finding : findings) {
    byName[finding.*name].savingUs += finding.savingUs;
    byName[finding.*name].places.push_back(describePlace(finding));
  }
  std::multimap<double, Row, std::greater<>> bySaving;
  for (const auto &[title, sum] : byName)
    bySaving.emplace(sum.savingUs,
                     Row{{title, std::to_string(sum.places.size()),
                          formatSaving(sum.savingUs)},
                         sum.places});
  auto rows = llvm::make_second_range(bySaving);
  return {rows.begin(), rows.end()};
}

static Section describeFusions(const Result &result) {
  return {"Advice: fusions",
          "One kernel could run each of these groups. There is no saving where "
          "the target fuses the "
          "group by itself, or where a shape is dynamic.",
          {{"Pattern"}, {"Places", true}, {"Predicted saving", true}},
          tally(result.fusions, &Fusion::pattern, [](const Fusion &fusion) {
            return llvm::join(fusion.operators, ", ");
          })};
}

static Section describeSuggestions(const Result &result) {
  Section section{
      "Advice: rewrites",
      "Changes to make in the model. Some have no estimate.",
      {{"Rule"}, {"Places", true}, {"Predicted saving", true}, {"First node"}},
      tally(result.suggestions, &Suggestion::rule,
            [](const Suggestion &suggestion) {
              return fmt::format("{}: {}",
                                 fmt::join(suggestion.operators, ", "),
                                 suggestion.message);
            })};
  for (Row &row : section.rows) {
    const Suggestion &first =
        *llvm::find_if(result.suggestions, [&](const Suggestion &suggestion) {
          return suggestion.rule == row.cells[0];
        });
    row.cells.push_back(first.operators.empty() ? "" : first.operators.front());
  }
  return section;
}

Document describe(const Result &result) {
  Document document{fmt::format("{} on {} ({})", result.graph.name,
                                result.target, result.targetDescription),
                    describeHeadline(result),
                    describeFacts(result),
                    {describeDynamicDims(result)}};
  llvm::append_range(document.sections, describeTasks(result));
  llvm::append_values(document.sections, describeFusions(result),
                      describeSuggestions(result));
  std::erase_if(document.sections,
                [](const Section &section) { return section.rows.empty(); });
  return document;
}

} // namespace aoe::report
