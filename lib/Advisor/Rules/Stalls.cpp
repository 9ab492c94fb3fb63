// Idle time that no single call of the framework explains.

#include "Rules.h"

using namespace aoe::profile;

namespace aoe::advisor {

constexpr const char *collectorCode =
    "gc.collect()\ngc.freeze()\ngc.set_threshold(100_000)";

static void checkGarbageCollection(Context &context) {
  Language say = context.say;
  Advice advice{"garbage-collection", say("Collect Python's garbage less often",
                                          "减少 Python 垃圾回收")};
  HostEvidence evidence;
  for (const Span &pause : context.profile.garbageCollections)
    if (pause.duration >= context.getNanoseconds("garbage_collection_us"))
      evidence.add("GC", 0, pause.duration,
                   context.saveIdle(advice, {pause.start, pause.getEnd()}));
  if (evidence.total.calls == 0)
    return;
  advice.cost = evidence.total.time;
  advice.evidence = evidence.tabulate(context);
  advice.finding = say("{} collections stop Python for {}.",
                       "{} 次垃圾回收使 Python 暂停{}。", evidence.total.calls,
                       context.describeTime(advice.cost));
  advice.basis = say("The time for which the device idles during them.",
                     "垃圾回收期间设备空闲的时间。");
  advice.action = say("Put this after the model and the data are loaded.",
                      "在模型和数据加载完成后加入以下代码。");
  advice.code = collectorCode;
  context.advice.push_back(std::move(advice));
}

/// Without the collector's own events, a long silence suggests it.
static void checkSilences(Context &context) {
  Language say = context.say;
  const Timeline &timeline = context.timeline;
  double longEnough = context.getNanoseconds("stall_us");
  Stretches stalls;
  llvm::copy_if(
      timeline.gaps, std::back_inserter(stalls),
      [&](const Stretch &gap) { return gap.getTime() >= longEnough; });
  if (stalls.empty() || !timeline.isPlaced ||
      !context.profile.hasHostEvents() ||
      !context.profile.garbageCollections.empty())
    return;
  Stretches active;
  auto noteActive = [&](uint32_t, const Span &call) {
    intersect(stalls, {call.start, call.getEnd()}, &active);
  };
  context.forEachSpan(
      &Thread::apis, [](StringRef) { return true; }, noteActive);
  context.forEachSpan(
      &Thread::calls,
      [](StringRef name) { return name.contains_insensitive("dataloader"); },
      noteActive);
  active = unite(std::move(active));
  Advice advice{"stall", say("Find what stalls the host, perhaps garbage "
                             "collection",
                             "排查 Host 长时间停顿（可能是垃圾回收）")};
  HostEvidence evidence;
  for (const Stretch &stall : stalls)
    if (intersect(active, stall) <
        context.rules["stall_api_share"] * stall.getTime())
      evidence.add("Free",
                   context.profile.findStack(0, (stall.start + stall.end) / 2),
                   0, context.saveIdle(advice, stall));
  if (evidence.total.calls == 0)
    return;
  advice.cost = evidence.idle;
  advice.evidence = evidence.tabulate(context);
  advice.finding =
      say("{} times the device idles for {} or more, while the "
          "host hardly calls the runtime: {}.",
          "设备有 {} 次空闲不短于 {}，其间 Host 几乎没有调用运行时：{}。",
          evidence.total.calls, formatUs(longEnough / 1e3),
          context.describeTime(advice.cost));
  advice.basis =
      say("At most all of these stalls.", "至多节省这些停顿的全部时间。");
  advice.action = say("Profile with gc_detect_threshold=1 to confirm it, or "
                      "try this after the model is loaded.",
                      "可用 gc_detect_threshold=1 重新采集来确认，"
                      "或在模型加载后尝试以下代码。");
  advice.code = collectorCode;
  advice.isGeneral = true;
  context.advice.push_back(std::move(advice));
}

/// Saves the gaps that are short enough to be the cost of launching, and
/// returns their time.
static double saveLaunchGaps(const Context &context, Advice &advice) {
  double longest = context.getNanoseconds("launch_gap_us"), time = 0;
  bool continues = false;
  for (const Stretch &gap : context.timeline.gaps) {
    bool isShort = !context.timeline.isPlaced || gap.getTime() <= longest;
    if (isShort && continues)
      advice.idleSavings.back().end = gap.end;
    else if (isShort)
      advice.idleSavings.push_back(gap);
    continues = isShort;
    time += isShort ? gap.getTime() : 0;
  }
  return time;
}

static void checkHostBound(Context &context) {
  Language say = context.say;
  const Timeline &timeline = context.timeline;
  const Profile &profile = context.profile;
  double idle = sumTime(timeline.gaps);
  if (timeline.toShare(idle) < context.rules["host_bound_share"])
    return;
  HostEvidence evidence;
  auto next = profile.kernels.begin();
  for (const Stretch &gap : timeline.gaps) {
    while (next != profile.kernels.end() && next->start < gap.end)
      ++next;
    if (next != profile.kernels.end())
      evidence.add(profile.getOperator(*next).type, profile.findStack(*next), 0,
                   gap.getTime());
  }
  Advice advice{"host-bound",
                say("Launch kernels faster: the host is the limit",
                    "加快算子下发：瓶颈在 Host")};
  advice.cost = idle;
  saveLaunchGaps(context, advice);
  advice.evidence = evidence.tabulate(context);
  advice.evidence.columns[0].label =
      say("Kernel after the gap", "空隙之后的算子");
  advice.finding = say("The device waits between kernels for {}.",
                       "设备在算子之间空闲{}。", context.describeTime(idle));
  advice.basis =
      timeline.isPlaced
          ? say("At most the gaps of up to {}; longer ones have other causes. "
                "Profiling itself widens the gaps.",
                "至多节省不超过 {} 的空隙，更长的空隙另有原因；"
                "性能采集本身也会拉长空隙。",
                formatUs(context.rules["launch_gap_us"]))
          : say("At most all the idle time.", "至多节省全部空闲时间。");
  advice.action = say("Use a larger batch, bind each rank to its cores "
                      "('aoe-advisor env'), or run the model as a graph.",
                      "增大 batch，为每个 rank 绑核（见 'aoe-advisor env'），"
                      "或改用图模式运行。");
  advice.code = getGraphModeCode(context);
  advice.isGeneral = true;
  context.advice.push_back(std::move(advice));
}

void checkStalls(Context &context) {
  checkGarbageCollection(context);
  checkSilences(context);
  checkHostBound(context);
}

std::vector<VariableFault>
findVariableFaults(const std::map<std::string, std::string> &variables,
                   const RuleBook &rules, Language say) {
  std::vector<VariableFault> faults;
  auto check = [&](const char *name, llvm::function_ref<bool(StringRef)> isBad,
                   StringRef better, const std::string &cause) {
    auto found = variables.find(name);
    StringRef value =
        found == variables.end() ? "" : StringRef(found->second).trim();
    if (isBad(value))
      faults.push_back({name, value.str(), cause,
                        fmt::format("export {}={}", name, better)});
  };
  auto isBelow = [](StringRef value, double least) {
    int64_t number = 0;
    return value.getAsInteger(10, number) || double(number) < least;
  };
  check(
      "ASCEND_GLOBAL_LOG_LEVEL",
      [&](StringRef value) { return !value.empty() && isBelow(value, 3); }, "3",
      say("Logging more than errors slows the host",
          "记录 error 以外的日志会拖慢 Host"));
  check(
      "ASCEND_LAUNCH_BLOCKING", [](StringRef value) { return value == "1"; },
      "0",
      say("Each launch waits for its kernel", "每次下发都会等待算子执行完毕"));
  check(
      "ACLNN_CACHE_LIMIT",
      [&](StringRef value) {
        return !value.empty() && isBelow(value, rules["aclnn_cache_limit"]);
      },
      "100000",
      say("A small cache makes the host prepare operators again",
          "缓存过小会让 Host 重复准备算子"));
  check(
      "HOST_CACHE_CAPACITY", [&](StringRef value) { return isBelow(value, 1); },
      "20",
      say("The host keeps nothing for the shapes that it has seen",
          "Host 不会缓存已出现过的 shape"));
  check(
      "PYTORCH_NPU_ALLOC_CONF",
      [](StringRef value) {
        return !value.contains("expandable_segments:True");
      },
      "expandable_segments:True",
      say("Fixed segments fragment the device's memory",
          "固定大小的内存段容易产生碎片"));
  return faults;
}

void checkRecordedEnvironment(Context &context) {
  Language say = context.say;
  if (!context.profile.environment)
    return;
  Advice advice{"environment",
                say("Set the environment's variables", "调整环境变量")};
  advice.evidence = makeTable(say, {"name", "found", "cause"});
  std::vector<std::string> commands;
  for (const VariableFault &fault :
       findVariableFaults(*context.profile.environment, context.rules, say)) {
    advice.evidence.rows.push_back(
        {fault.name,
         fault.value.empty() ? say("not set", "未设置") : fault.value,
         fault.cause});
    commands.push_back(fault.command);
    if (fault.name == "ASCEND_LAUNCH_BLOCKING")
      advice.cost = saveLaunchGaps(context, advice);
  }
  if (commands.empty())
    return;
  advice.finding = say("{} of the job's variables could be better.",
                       "该任务有 {} 个环境变量可以改进。", commands.size());
  advice.basis =
      say("Blocking launches cause the short gaps. A profile does "
          "not show the others' effect, which counts as none.",
          "同步下发造成算子间的短空隙；其余变量的影响无法从数据中得出，"
          "按零计。");
  advice.action = say("Set these before the job starts.", "在启动任务前设置。");
  advice.code = llvm::join(commands, "\n");
  context.advice.push_back(std::move(advice));
}

} // namespace aoe::advisor
