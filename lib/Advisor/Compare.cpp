// Two profiles side by side. Each figure is for one step, since the two may
// hold different numbers of steps.

#include "Rules/Rules.h"

#include "aoe/Support/Rank.h"

using namespace aoe::profile;

namespace aoe::advisor {
namespace {

using Tallies = std::map<std::string, Tally>;

struct Side {
  explicit Side(const Profile &profile) : profile(profile), timeline(profile) {}

  /// Kernels for which `nameOf` has no name are left out.
  Tallies tally(llvm::function_ref<StringRef(const Kernel &)> nameOf) const {
    std::map<StringRef, Tally> byName;
    for (const Kernel &kernel : profile.kernels)
      if (StringRef name = nameOf(kernel); !name.empty())
        byName[name].add(double(kernel.duration));
    Tallies tallies;
    for (auto [name, tally] : byName)
      tallies[name.str()] = tally;
    return tallies;
  }

  double getSteps() const { return double(timeline.steps.size()); }

  const Profile &profile;
  Timeline timeline;
};

/// A GPU's kernels and an NPU's share no name, but their names show their kind.
StringRef findKind(const Operator &op) {
  auto mentions = [&](Keys words) {
    return llvm::any_of(words, [&](StringRef word) {
      return op.type.contains_insensitive(word) ||
             (op.core == "GPU" && op.name.contains_insensitive(word));
    });
  };
  if (op.unit == Unit::Communication)
    return "communication";
  if (mentions({"attention", "flash", "fmha"}))
    return "attention";
  if (mentions({"conv2d", "conv3d", "convol", "fprop", "dgrad", "wgrad",
                "winograd", "scudnn"}))
    return "convolution";
  return mentions({"matmul", "gemm", "gemv", "nvjet"}) ? "matmul" : "other";
}

Value findChange(double base, double changed) {
  return base > 0 ? Value(changed / base - 1) : Value();
}

Table compareTallies(Language say, const Side &base, const Side &changed,
                     llvm::function_ref<Tallies(const Side &)> tally,
                     std::string key, std::string title) {
  Table table = makeTable(say,
                          {"name", "base_calls", "new_calls", "base_us",
                           "new_us", "change_us", "change"},
                          std::move(key), std::move(title));
  table.note = say("For one step.", "均为单步数据。");
  Tallies before = tally(base), after = tally(changed);
  for (const auto &entry : after)
    before.try_emplace(entry.first);
  for (const auto &[name, was] : before) {
    const Tally &now = after[name];
    double baseUs = base.timeline.toStepUs(was.time);
    double newUs = changed.timeline.toStepUs(now.time);
    table.rows.push_back({name, double(was.calls) / base.getSteps(),
                          double(now.calls) / changed.getSteps(), baseUs, newUs,
                          newUs - baseUs, findChange(baseUs, newUs)});
  }
  rankBy(table.rows, [](const std::vector<Value> &row) {
    return std::abs(*row[5].number);
  });
  return table;
}

Table compareParts(Language say, const Side &base, const Side &changed) {
  Table table =
      makeTable(say, {"part", "base_us", "new_us", "change_us", "change"},
                "breakdown", say("Where a step's time goes", "单步耗时分布"));
  table.columns.insert(table.columns.begin(), {"key"});
  auto add = [&](const char *key, const std::string &label,
                 Stretches Timeline::*part) {
    double baseUs = base.timeline.toStepUs(sumTime(base.timeline.*part));
    double newUs = changed.timeline.toStepUs(sumTime(changed.timeline.*part));
    table.rows.push_back(
        {key, label, baseUs, newUs, newUs - baseUs, findChange(baseUs, newUs)});
  };
  add("computing", say("Computing", "计算"), &Timeline::computing);
  add("communication", say("Communication, not overlapped", "未掩盖的通信"),
      &Timeline::communicating);
  add("idle", say("Idle", "空闲"), &Timeline::idle);
  return table;
}

void compareOperators(Language say, const Side &base, const Side &changed,
                      Page &page) {
  page.trailingTables.push_back(compareTallies(
      say, base, changed,
      [](const Side &side) {
        auto kinds =
            llvm::to_vector(llvm::map_range(side.profile.operators, findKind));
        return side.tally(
            [&](const Kernel &kernel) { return kinds[kernel.op]; });
      },
      "kinds", say("By kind of kernel", "按算子类别")));
  if (!base.profile.launches.empty() && !changed.profile.launches.empty())
    page.trailingTables.push_back(compareTallies(
        say, base, changed,
        [](const Side &side) {
          const Profile &profile = side.profile;
          return side.tally([&](const Kernel &kernel) -> StringRef {
            if (kernel.launch == none)
              return "";
            auto [time, thread, index] = profile.launches[kernel.launch];
            const Span *op = profile.findOuterOperator(thread, time);
            return op ? profile.names[op->name] : "";
          });
        },
        "torch_operators",
        say("Kernel time by PyTorch operator",
            "按 PyTorch 算子统计的设备耗时")));
  else if (base.profile.isGpu != changed.profile.isGpu)
    page.notes.push_back(
        say("To compare by PyTorch operator, both need a trace with "
            "ProfilerActivity.CPU.",
            "如需按 PyTorch 算子对比，双方都需要包含 ProfilerActivity.CPU 的 "
            "timeline。"));
  page.trailingTables.push_back(compareTallies(
      say, base, changed,
      [](const Side &side) {
        return side.tally([&](const Kernel &kernel) {
          return side.profile.getOperator(kernel).type;
        });
      },
      "operator_types", say("By operator type", "按算子类型")));
}

void compareMemory(Language say, const Side &base, const Side &changed,
                   Page &page) {
  const Memory &before = base.profile.memory, &after = changed.profile.memory;
  Keys columns{"name", "base_bytes", "new_bytes", "change_bytes", "change"};
  Table peaks = makeTable(say, columns, "memory", say("Memory", "内存"));
  Table operators =
      makeTable(say, columns, "memory_by_operator",
                say("Memory allocated in a step", "每步各算子申请的内存"));
  auto add = [](Table &table, StringRef name, double was, double now) {
    table.rows.push_back({name, was, now, now - was, findChange(was, now)});
  };
  if (before.peakAllocated > 0 && after.peakAllocated > 0) {
    add(peaks, say("Peak allocated", "已分配峰值"), before.peakAllocated,
        after.peakAllocated);
    add(peaks, say("Peak reserved", "预留峰值"), before.peakReserved,
        after.peakReserved);
    std::map<StringRef, std::pair<double, double>> byName;
    for (auto [name, bytes] : before.bytesByOperator)
      byName[name].first = bytes / base.getSteps();
    for (auto [name, bytes] : after.bytesByOperator)
      byName[name].second = bytes / changed.getSteps();
    for (auto [name, bytes] : byName)
      add(operators, name, bytes.first, bytes.second);
    rankBy(operators.rows, [](const std::vector<Value> &row) {
      return std::abs(*row[3].number);
    });
  } else {
    page.notes.push_back(
        say("To compare memory, profile both with profile_memory=True.",
            "如需对比内存，双方都需要使用 profile_memory=True 采集。"));
  }
  llvm::append_values(page.trailingTables, peaks, operators);
}

} // namespace

Page compare(const Profile &baseProfile, const Profile &newProfile,
             Language say) {
  Side base(baseProfile), changed(newProfile);
  Page page = makePage(say, say("Two profiles compared", "两份性能数据的对比"));
  page.notes = baseProfile.warnings;
  llvm::append_range(page.notes, newProfile.warnings);
  double baseUs = base.timeline.toStepUs(base.timeline.total);
  double newUs = changed.timeline.toStepUs(changed.timeline.total);
  page.facts = {makeField(say, "base", baseProfile.files.root),
                makeField(say, "new", newProfile.files.root),
                {{"base_us", "", report::Kind::Microseconds}, baseUs},
                {{"new_us", "", report::Kind::Microseconds}, newUs}};
  const Table &parts =
      page.leadingTables.emplace_back(compareParts(say, base, changed));
  const auto &largest = *std::ranges::max_element(
      parts.rows, {},
      [](const std::vector<Value> &row) { return std::abs(*row[4].number); });
  page.headline =
      say("A step goes from {} to {} (measured).",
          "单步耗时由 {} 变为 {}（实测）。", formatUs(baseUs), formatUs(newUs));
  if (*largest[4].number != 0)
    page.headline +=
        say(" The largest change: {}, by {}.", "变化最大的是{}，相差 {}。",
            largest[1].text, formatUs(*largest[4].number));
  if (baseProfile.kernels.empty() || newProfile.kernels.empty())
    page.notes.push_back(
        say("To compare operators, both need kernel_details.csv, "
            "op_summary_*.csv or a trace with kernels.",
            "如需对比算子，双方都需要 kernel_details.csv、op_summary_*.csv "
            "或含算子的 timeline。"));
  else
    compareOperators(say, base, changed, page);
  compareMemory(say, base, changed, page);
  for (const Side *side : {&base, &changed})
    if (!side->timeline.hasSteps)
      page.notes.push_back(
          say("'{}' marks no step, so all of it counts as one.",
              "'{}' 没有 step 标记，整个区间按一个 step 计。",
              side->profile.files.root));
  return page;
}

} // namespace aoe::advisor
