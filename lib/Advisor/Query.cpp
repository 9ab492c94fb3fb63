#include "Timeline.h"
#include "Wording.h"

using namespace aoe::profile;

namespace aoe::advisor {

/// To MA-Advisor, all but the AI CPU is the AI Core.
static bool runsOn(const Operator &op, StringRef core) {
  if (core.empty() || core.equals_insensitive(op.core))
    return true;
  return parseUnit(core) == Unit::AiCpu
             ? op.unit == Unit::AiCpu
             : core.equals_insensitive("AI_CORE") && op.unit != Unit::AiCpu &&
                   op.unit != Unit::Communication;
}

Page queryTimeline(const Profile &profile, StringRef name, StringRef core,
                   Language say) {
  constexpr size_t mostRows = 100'000;
  std::vector<bool> matches;
  for (const Operator &op : profile.operators)
    matches.push_back(runsOn(op, core) &&
                      (name.empty() || name.equals_insensitive(op.name) ||
                       name.equals_insensitive(op.type) ||
                       name.equals_insensitive(findTypeInName(op.name))));
  Tally total;
  std::vector<const Kernel *> calls;
  for (const Kernel &kernel : profile.kernels)
    if (matches[kernel.op]) {
      calls.push_back(&kernel);
      total.add(double(kernel.duration));
    }
  llvm::sort(calls, [](const Kernel *left, const Kernel *right) {
    return std::pair(-left->duration, left) <
           std::pair(-right->duration, right);
  });
  Table table =
      makeTable(say,
                {"name", "type", "core", "step", "start_us", "duration_us",
                 "input_shapes", "input_types", "stack"},
                "calls", say("Slowest calls", "最慢的调用"));
  for (const Kernel *kernel : llvm::ArrayRef(calls).take_front(mostRows)) {
    const Operator &op = profile.getOperator(*kernel);
    table.rows.push_back(
        {op.name, op.type, op.core,
         kernel->step == none ? Value() : Value(kernel->step),
         fmt::format("{}.{:03}", kernel->start / 1000, kernel->start % 1000),
         double(kernel->duration) / 1e3, op.inputs.shapes, op.inputs.types,
         describeStack(profile, profile.findStack(*kernel))});
  }
  Page page =
      makePage(say, say("Calls in {}", "{} 中的算子调用", profile.files.root));
  page.headline = say(
      "{} calls of {} on {} take {}.", "{1} 在 {2} 上共调用 {0} 次，耗时 {3}。",
      total.calls, name.empty() ? say("any operator", "任意算子") : name.str(),
      core.empty() ? say("any core", "任意计算单元") : core.str(),
      formatUs(total.time / 1e3));
  page.leadingTables.push_back(std::move(table));
  page.notes = profile.warnings;
  if (calls.size() > mostRows)
    page.notes.push_back(say("Only the slowest {} are listed.",
                             "只列出最慢的 {} 次。", mostRows));
  if (profile.stacks.size() == 1)
    page.notes.push_back(
        say("For call stacks, profile with with_stack=True, and keep "
            "trace_view.json.",
            "如需调用栈，请使用 with_stack=True 采集并保留 trace_view.json。"));
  return page;
}

} // namespace aoe::advisor
