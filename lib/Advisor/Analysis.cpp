// Runs the rules, settles their savings against each other, and lays out the
// report.

#include "Rules/Rules.h"

#include "aoe/Support/Rank.h"

using namespace aoe::profile;

namespace aoe::advisor {
namespace {

struct Settled {
  Advice advice;
  double saving = 0;
  /// What is left of the saving once the advice before it is followed.
  double netSaving = 0;
};

/// Calls `visit` with what each advice saves in one window after another. A
/// large profile's claims would not fit in memory all at once.
void forEachWindow(
    const Timeline &timeline, std::vector<Settled> &settled,
    llvm::function_ref<void(Settled &, const Stretches &)> visit) {
  constexpr size_t stretchesPerWindow = 4096;
  size_t next = stretchesPerWindow;
  for (int64_t start = INT64_MIN, end = 0; start != INT64_MAX; start = end) {
    end = next < timeline.idle.size() ? timeline.idle[next].start : INT64_MAX;
    next += stretchesPerWindow;
    Stretches idle = clip(timeline.idle, start, end);
    for (Settled &entry : settled) {
      Stretches saved;
      for (Stretch claim : clip(entry.advice.idleSavings, start, end))
        intersect(idle, claim, &saved);
      visit(entry, unite(saved, clip(entry.advice.savings, start, end)));
    }
  }
}

/// Each moment of the timeline is saved once, by the largest claim on it.
std::vector<Settled> settle(const Timeline &timeline,
                            std::vector<Advice> advice) {
  std::vector<Settled> settled;
  for (Advice &entry : advice) {
    entry.savings = unite(std::move(entry.savings));
    entry.idleSavings = unite(std::move(entry.idleSavings));
    settled.push_back({std::move(entry)});
  }
  forEachWindow(timeline, settled, [](Settled &entry, const Stretches &saved) {
    entry.saving += sumTime(saved);
  });
  rankBy(settled, [](const Settled &entry) {
    return std::pair(!entry.advice.isGeneral, entry.saving);
  });
  Stretches taken;
  forEachWindow(timeline, settled, [&](Settled &entry, const Stretches &saved) {
    if (&entry == settled.data())
      taken.clear();
    if (saved.empty())
      return;
    double before = sumTime(taken);
    taken = unite(taken, saved);
    entry.netSaving += std::max(0.0, sumTime(taken) - before);
  });
  rankBy(settled, [](const Settled &entry) {
    return std::tuple(std::round(entry.netSaving), entry.saving,
                      entry.advice.predictedUs, entry.advice.cost);
  });
  return settled;
}

void addGraphAdvice(Context &context) {
  Language say = context.say;
  for (const GraphFinding &found : context.analysis.graphFindings) {
    Advice &advice = context.advice.emplace_back();
    advice.rule = found.isFusion ? "graph-fusion" : "graph-rewrite";
    advice.title = found.isFusion ? say("Fuse {}", "融合 {}", found.kind)
                                  : say("Rewrite: {}", "改写：{}", found.kind);
    advice.finding =
        say("It matches {} places of '{}'. {}", "在 '{1}' 中匹配到 {0} 处。{2}",
            found.places.size(), found.file, found.message);
    advice.predictedUs = found.savingUs;
    advice.basis = say("Predicted by the cost model for one run of the graph, "
                       "and not in the total. It is 0 where the compiler is "
                       "taken to fuse it already.",
                       "由代价模型对图的单次执行预测，不计入总收益；"
                       "认为编译器已经融合的按零计。");
    advice.action =
        say("Keep ATC's fusions on. This command rewrites the "
            "model that the graph came from, and checks the result.",
            "保持 ATC 的融合规则开启。以下命令会改写原始模型并校验结果。");
    advice.code =
        "aoe-opt MODEL.onnx -o /dev/null --subgraph-tune=fused-ops=true";
    advice.evidence = makeTable(say, {"operators"});
    for (const std::vector<std::string> &place : found.places)
      advice.evidence.rows.push_back({llvm::join(place, ", ")});
  }
}

std::string describePriority(const Context &context, double saving) {
  double share = context.timeline.toShare(saving);
  if (share >= context.rules["high_priority_share"])
    return context.say("high", "高");
  return share >= context.rules["medium_priority_share"]
             ? context.say("medium", "中")
             : context.say("low", "低");
}

void addAdvice(const Context &context, std::vector<Settled> settled,
               Page &page) {
  constexpr size_t firstCount = 3;
  Language say = context.say;
  const Timeline &timeline = context.timeline;
  Keys columns{"rank",  "advice",    "priority",
               "share", "saving_us", "net_saving_us"};
  Table first = makeTable(say, columns, "", say("Do these first", "优先处理"));
  Table rest = makeTable(say, columns, "further_advice",
                         say("Further advice", "其他建议"));
  for (Table *table : {&first, &rest})
    for (const auto &[column, label] :
         {std::pair(0, say("#", "#")),
          {3, say("Measured share", "实测占比")},
          {4, say("Est. saving", "预计收益")},
          {5, say("Net of overlaps", "去除重叠后")}})
      table->columns[column].label = label;
  rest.briefRows = settled.size();
  for (auto [index, entry] : llvm::enumerate(settled)) {
    Advice &advice = entry.advice;
    auto onTimeline = [&](double number) {
      return advice.predictedUs ? Value() : Value(number);
    };
    std::string priority = describePriority(context, entry.saving);
    Value share = onTimeline(std::min(1.0, timeline.toShare(advice.cost)));
    Value saving = advice.predictedUs.value_or(timeline.toStepUs(entry.saving));
    Value net = onTimeline(timeline.toStepUs(entry.netSaving));
    (index < firstCount ? first : rest)
        .rows.push_back(
            {index + 1, advice.title, priority, share, saving, net});
    advice.evidence.briefRows = firstCount;
    page.cards.push_back(
        {advice.rule,
         fmt::format("{}. {}", index + 1, advice.title),
         {{{"title"}, advice.title},
          makeField(say, "priority", priority),
          makeField(say, "finding", StringRef(advice.finding).rtrim()),
          {{"cost_us", "", report::Kind::Microseconds},
           onTimeline(timeline.toStepUs(advice.cost))},
          makeField(say, "share", share),
          makeField(say, "saving_us", saving),
          makeField(say, "net_saving_us", net),
          makeField(say, "basis", advice.basis),
          makeField(say, "action", advice.action),
          makeField(say, "code", advice.code)},
         std::move(advice.evidence),
         index < firstCount || advice.rule == "tuned"});
  }
  page.cardsKey = "advice";
  page.cardsTitle = say("Advice", "建议");
  page.leadingTables.push_back(std::move(first));
  page.trailingTables.push_back(std::move(rest));
}

Table tabulateParts(const Context &context) {
  Language say = context.say;
  const Timeline &timeline = context.timeline;
  Table table = makeTable(say, {"part", "cost_us", "share"}, "breakdown",
                          say("Where a step's time goes", "单步耗时分布"));
  table.columns.insert(table.columns.begin(), {"key"});
  table.style = Table::Style::Bars;
  if (timeline.hiddenCommunication > 0)
    table.note = say("Computing hides another {} of communication.",
                     "另有 {} 的通信被计算掩盖。",
                     formatUs(timeline.toStepUs(timeline.hiddenCommunication)));
  auto add = [&](const char *key, const std::string &label, double time) {
    if (timeline.total > 0)
      table.rows.push_back(
          {key, label, timeline.toStepUs(time), timeline.toShare(time)});
  };
  add("computing", say("Computing", "计算"), sumTime(timeline.computing));
  add("communication", say("Communication, not overlapped", "未掩盖的通信"),
      sumTime(timeline.communicating));
  add("idle", say("Idle between kernels", "算子之间的空闲"),
      sumTime(timeline.gaps));
  add("host_only",
      say("Idle before the first kernel and after the last",
          "首个算子之前与末个算子之后的空闲"),
      sumTime(timeline.idle) - sumTime(timeline.gaps));
  return table;
}

Table tabulateTypes(const Context &context, double kernelTime) {
  Language say = context.say;
  Table table = makeTable(
      say, {"type", "core", "calls", "total_us", "mean_us", "time_share"},
      "operator_types", say("Costliest operator types", "耗时最多的算子类型"));
  table.note =
      say("Measured, over the whole profile.", "整个采集区间的实测值。");
  table.style = Table::Style::Bars;
  table.briefRows = 8;
  for (const TypeTally &type : tallyTypes(context.profile))
    table.rows.push_back({type.type, llvm::join(type.cores, ", "), type.calls,
                          type.time / 1e3, type.time / 1e3 / double(type.calls),
                          kernelTime > 0 ? type.time / kernelTime : 0});
  return table;
}

Table tabulateKernels(const Context &context) {
  constexpr size_t mostRows = 50;
  const Profile &profile = context.profile;
  std::vector<std::pair<const Operator *, Tally>> tallies;
  for (const Operator &op : profile.operators)
    tallies.emplace_back(&op, Tally());
  for (const Kernel &kernel : profile.kernels)
    tallies[kernel.op].second.add(double(kernel.duration));
  rankBy(tallies, [](const auto &entry) { return entry.second.time; });
  Table table = makeTable(
      context.say,
      {"name", "type", "input_shapes", "calls", "total_us", "mean_us"},
      "kernels", context.say("Costliest kernels", "耗时最多的算子"));
  table.briefRows = 0;
  for (auto [op, tally] : llvm::ArrayRef(tallies).take_front(mostRows))
    table.rows.push_back({op->name, op->type, op->inputs.shapes.rtrim(';'),
                          tally.calls, tally.time / 1e3,
                          tally.time / 1e3 / double(tally.calls)});
  return table;
}

Table tabulateSteps(const Context &context) {
  const Timeline &timeline = context.timeline;
  Table table = makeTable(
      context.say,
      {"step", "step_us", "computing_us", "communication_us", "idle_us"},
      "steps", context.say("Each step", "各 step 耗时"));
  table.briefRows = 0;
  if (timeline.steps.size() < 2)
    return table;
  table.note = context.say(
      "Up to the first thousand, each from its first kernel to the next "
      "step's.",
      "至多列出前一千个，各自从本 step 的首个算子算到下一个 step 的首个算子。");
  constexpr size_t mostRows = 1000;
  for (const StepSpan &step :
       llvm::ArrayRef(timeline.steps).take_front(mostRows)) {
    auto within = [&](const Stretches &part) {
      return intersect(part, {step.start, step.end}) / 1e3;
    };
    double computing = within(timeline.computing), idle = within(timeline.idle);
    double communicating = within(timeline.communicating);
    table.rows.push_back({step.id, computing + communicating + idle, computing,
                          communicating, idle});
  }
  return table;
}

/// Says what is missing, and the option that would add it.
void noteMissingKernelData(const Context &context, Page &page) {
  Language say = context.say;
  const Profile &profile = context.profile;
  auto note = [&](bool isMissing, const std::string &text) {
    if (isMissing)
      page.notes.push_back(text);
  };
  bool hasTable = profile.files.has(FileKind::KernelTable) ||
                  profile.files.has(FileKind::Database);
  note(!hasTable,
       say("There is no kernel_details.csv or op_summary_*.csv, so operators "
           "have no shapes or counters. Profile with ProfilerActivity.NPU and "
           "profiler_level=Level1, or with msprof --task-time=l1.",
           "缺少 kernel_details.csv 或 op_summary_*.csv，算子没有 shape "
           "和计数器。请使用 ProfilerActivity.NPU 和 profiler_level=Level1，或 "
           "msprof --task-time=l1 采集。"));
  if (!hasTable || profile.kernels.empty())
    return;
  note(
      llvm::all_of(profile.operators,
                   [](const Operator &op) { return op.inputs.shapes.empty(); }),
      say("Operators have no shapes. Profile with profiler_level=Level1 and "
          "record_shapes=True, or with msprof --task-time=l1.",
          "算子没有 shape。请使用 profiler_level=Level1 和 record_shapes=True，"
          "或 msprof --task-time=l1 采集。"));
  note(profile.pipes.empty(),
       say("There are no pipeline counters, so bounds are not checked. Profile "
           "with aic_metrics=AiCMetrics.PipeUtilization, or with msprof "
           "--aic-metrics=PipeUtilization --aicpu=on.",
           "缺少流水计数器，未检查流水瓶颈。请使用 "
           "aic_metrics=AiCMetrics.PipeUtilization，或 msprof "
           "--aic-metrics=PipeUtilization --aicpu=on 采集。"));
  note(
      profile.statedChip.cubeCores == 0,
      say("There is no info.json, so the cores are inferred from the "
          "kernels{}. "
          "Profile with data_simplification=False, and keep the PROF_* folder.",
          "缺少 info.json，核数由算子推断{}。请使用 "
          "data_simplification=False 采集，并保留 PROF_* 目录。",
          context.chip.cubeCores == 0 ? ""
                                      : say(": {} AI Cores", "：{} 个 AI Core",
                                            context.chip.cubeCores)));
  note(!context.timeline.communicating.empty() && profile.collectives.empty(),
       say("There is no communication.json, so message sizes and rates are not "
           "checked. Profile with profiler_level=Level1 and export_type=Text.",
           "缺少 communication.json，未检查通信包大小和带宽。请使用 "
           "profiler_level=Level1 和 export_type=Text 采集。"));
}

void noteMissingData(const Context &context, Page &page) {
  Language say = context.say;
  const Profile &profile = context.profile;
  const Analysis &analysis = context.analysis;
  if (analysis.ofKernels)
    noteMissingKernelData(context, page);
  bool hasCalls = llvm::any_of(profile.threads, [](const Thread &thread) {
    return !thread.calls.empty();
  });
  if (analysis.ofTimeline && !hasCalls)
    page.notes.push_back(say(
        "There is no trace_view.json with PyTorch's operators, so affinity "
        "APIs "
        "and data loading are not checked. Profile with ProfilerActivity.CPU, "
        "with_stack=True and on_trace_ready=tensorboard_trace_handler(DIR).",
        "缺少含 PyTorch 算子的 "
        "trace_view.json，未检查亲和接口和数据加载。请使用 "
        "ProfilerActivity.CPU、with_stack=True 和 "
        "on_trace_ready=tensorboard_trace_handler(DIR) 采集。"));
  else if (analysis.ofTimeline && profile.stacks.size() == 1)
    page.notes.push_back(
        say("The trace has no call stacks. Profile with with_stack=True.",
            "Timeline 中没有调用栈。请使用 with_stack=True 采集。"));
  if (analysis.ofGraphs && analysis.graphCount == 0)
    page.notes.push_back(
        say("There is no graph dump (ge_proto_*Build.txt), so graph fusion is "
            "not checked. Run the job with DUMP_GE_GRAPH=2 and DUMP_GRAPH_PATH "
            "set to the profile's folder.",
            "缺少图 dump（ge_proto_*Build.txt），未检查图融合。请设置 "
            "DUMP_GE_GRAPH=2，并把 DUMP_GRAPH_PATH 指向性能数据目录后运行。"));
  if (!context.timeline.hasSteps && context.timeline.total > 0)
    page.notes.push_back(
        say("No step is marked, so the whole profile counts as one. Call "
            "prof.step() in the loop.",
            "数据中没有 step 标记，整个采集区间按一个 step 计。"
            "请在循环中调用 prof.step()。"));
  if (profile.isGpu)
    page.notes.push_back(say("This is a GPU's trace; 'compare' sets it beside "
                             "an NPU's.",
                             "这是 GPU 的数据，可用 'compare' 与 NPU 对比。"));
}

std::string makeHeadline(const Context &context) {
  const Timeline &timeline = context.timeline;
  if (timeline.total == 0)
    return context.say(
        "Graphs read: {}. Findings: {}.", "读取了 {} 个图，发现 {} 项。",
        context.analysis.graphCount, context.analysis.graphFindings.size());
  std::string step = formatUs(timeline.toStepUs(timeline.total));
  if (!timeline.hasDevice)
    return context.say("A step takes {} on the host; no kernel was recorded.",
                       "Host 上单步耗时 {}；未记录到算子。", step);
  auto shareOf = [&](const Stretches &part) {
    return formatShare(timeline.toShare(sumTime(part)));
  };
  return context.say(
      "A step takes {}: {} computing, {} communication, {} idle.",
      "单步耗时 {}：计算 {}，通信 {}，空闲 {}。", step,
      shareOf(timeline.computing), shareOf(timeline.communicating),
      shareOf(timeline.idle));
}

void runRules(Context &context) {
  if (context.analysis.ofKernels)
    for (auto check :
         {checkAiCpu, checkCoreUse, checkConversions, checkFusableRuns,
          checkDynamicShapes, checkCommunication})
      check(context);
  if (context.analysis.ofTimeline)
    for (auto check :
         {checkAffinityApis, checkHost, checkStalls, checkRecordedEnvironment})
      check(context);
  addGraphAdvice(context);
}

} // namespace

Page analyze(const Profile &profile, const Analysis &analysis,
             const RuleBook &rules) {
  Context context(profile, analysis, rules);
  Language say = context.say;
  const Timeline &timeline = context.timeline;
  runRules(context);
  std::vector<Settled> settled = settle(timeline, std::move(context.advice));
  double saving = 0, kernelTime = 0;
  for (const Settled &entry : settled)
    saving += entry.netSaving;
  for (const Kernel &kernel : profile.kernels)
    kernelTime += double(kernel.duration);

  Page page =
      makePage(say, say("Advice for {}", "{} 的性能建议", analysis.path));
  page.headline = makeHeadline(context);
  if (timeline.total > 0)
    page.facts = {{{"step_us", "", report::Kind::Microseconds},
                   timeline.toStepUs(timeline.total)},
                  makeField(say, "step_count", timeline.steps.size()),
                  makeField(say, "kernel_count", profile.kernels.size()),
                  makeField(say, "kernel_us", kernelTime / 1e3),
                  makeField(say, "total_saving_us", timeline.toStepUs(saving))};
  page.facts.push_back(makeField(say, "cann_version", context.cann.getText()));
  page.facts.push_back(
      {{"rules_revision", "", report::Kind::Count}, rules.revision});
  page.leadingTables.push_back(tabulateParts(context));
  page.notes = profile.warnings;
  llvm::append_range(page.notes, analysis.notes);
  if (settled.empty())
    page.notes.push_back(say("No rule fired.", "没有触发任何规则。"));
  else
    page.notes.push_back(say("Savings are estimates; none has run on a device.",
                             "收益均为估算值，未在设备上验证。"));
  noteMissingData(context, page);
  addAdvice(context, std::move(settled), page);
  llvm::append_values(page.trailingTables, tabulateTypes(context, kernelTime),
                      tabulateKernels(context), tabulateSteps(context));
  return page;
}

} // namespace aoe::advisor
