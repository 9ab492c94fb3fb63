// Calls on the host that keep the device waiting.

#include "Rules.h"

using namespace aoe::profile;

namespace aoe::advisor {

using NameTest = llvm::function_ref<bool(StringRef)>;

static ApiTotal totalApis(const Context &context, NameTest accepts) {
  ApiTotal sum;
  for (const auto &[name, total] : context.profile.apiTotals)
    if (accepts(name)) {
      sum.shortest = sum.calls == 0 ? total.shortest
                                    : std::min(sum.shortest, total.shortest);
      sum.calls += total.calls;
      sum.duration += total.duration;
    }
  return sum;
}

/// Saves the idle time during some calls of the runtime, each by the share that
/// `weigh` gives. Without a trace, only their totals are known.
static void saveApis(const Context &context, Advice &advice, NameTest accepts,
                     llvm::function_ref<double(const Span &)> weigh) {
  HostEvidence evidence;
  context.forEachSpan(
      &Thread::apis, accepts, [&](uint32_t thread, const Span &call) {
        evidence.add(
            context.nameOf(call), context.profile.findStack(thread, call.start),
            call.duration,
            context.saveIdle(advice, {call.start, call.getEnd(), weigh(call)}));
      });
  advice.evidence = evidence.tabulate(context);
  advice.cost = totalApis(context, accepts).duration;
  if (evidence.total.calls > 0)
    return;
  for (const auto &[name, total] : context.profile.apiTotals)
    if (accepts(name))
      advice.evidence.rows.push_back(
          {name, total.calls, total.duration / 1e3, {}, {}});
  // With their places unknown, they meet idle time as often as anything does.
  context.saveSpread(
      advice, context.timeline.idle,
      advice.cost * context.timeline.toShare(sumTime(context.timeline.idle)));
}

static std::string describeIdleBasis(Language say) {
  return say("The time for which the device idles during these calls.",
             "这些调用期间设备空闲的时间。");
}

static void checkCompilation(Context &context) {
  Language say = context.say;
  auto compiles = [](StringRef name) {
    return name.starts_with("aclopCompileAndExecute");
  };
  ApiTotal total = totalApis(context, compiles);
  if (double(total.calls) < context.rules["compile_calls"])
    return;
  const std::vector<StepSpan> &steps = context.profile.stepSpans;
  int64_t steadyStart = steps.size() < 2 ? 0 : steps[1].start;
  Tally first, later;
  Advice advice{"compilation",
                say("Stop compiling operators while the job runs",
                    "避免运行时在线编译算子")};
  saveApis(context, advice, compiles, [&](const Span &call) {
    (call.start < steadyStart ? first : later).add(call.duration);
    return call.start < steadyStart ? 0 : 1 - total.shortest / call.duration;
  });
  advice.finding = say("{} calls of aclopCompileAndExecute take {}. ",
                       "{} 次 aclopCompileAndExecute 调用耗时{}。", total.calls,
                       context.describeTime(total.duration));
  auto laterSteps = double(steps.size()) - 1;
  advice.finding +=
      steps.size() < 2
          ? say("To tell the first step from the steady state, trace two steps "
                "or more.",
                "如需区分首个 step 与稳态，请采集至少两个 step 的 timeline。")
          : say("The first step has {} calls in {}; each later one has {:.1f} "
                "in {}.",
                "首个 step 有 {} 次，共 {}；之后每个 step 平均 {:.1f} 次，共 "
                "{}。",
                first.calls, formatUs(first.time / 1e3),
                double(later.calls) / laterSteps,
                formatUs(later.time / 1e3 / laterSteps));
  advice.basis = say("The device's idle time during these calls, beyond the "
                     "fastest call's time. A known first step is left out.",
                     "这些调用期间的设备空闲中超出最快一次调用的部分；"
                     "能识别出首个 step 时不计该 step。");
  bool isWarmUp = first.calls > 0 && later.calls == 0;
  advice.action =
      isWarmUp ? say("Only the first step compiles. To shorten the start, use "
                     "the prebuilt kernels.",
                     "只有首个 step 在编译。如需加快启动，可改用预编译算子。")
               : say("Use the prebuilt kernels; they need CANN's kernels "
                     "package. Put this before the model is built.",
                     "改用预编译算子（需安装 CANN 的 kernels 包），"
                     "在构建模型之前加入以下代码。");
  advice.code = "torch_npu.npu.set_compile_mode(jit_compile=False)";
  context.advice.push_back(std::move(advice));
}

/// The device has nothing to do from a wait's end until the next launch lands.
static HostEvidence saveDrains(const Context &context, Advice &advice,
                               NameTest accepts) {
  auto refill = int64_t(context.getNanoseconds("launch_gap_us"));
  StretchesRef gaps = context.timeline.gaps;
  HostEvidence evidence;
  context.forEachSpan(
      &Thread::apis, accepts, [&](uint32_t thread, const Span &wait) {
        const auto *gap =
            std::ranges::upper_bound(gaps, wait.getEnd(), {}, &Stretch::end);
        int64_t end = gap != gaps.end() && gap->start <= wait.getEnd()
                          ? std::min(gap->end, wait.getEnd() + refill)
                          : wait.getEnd();
        const Span *op = context.profile.findOuterOperator(thread, wait.start);
        evidence.add(context.nameOf(op ? *op : wait),
                     context.profile.findStack(thread, wait.start),
                     wait.duration,
                     intersect(context.timeline.hasDevice
                                   ? gaps
                                   : StretchesRef(context.timeline.idle),
                               {wait.start, end}, &advice.savings));
      });
  advice.savings = unite(std::move(advice.savings));
  advice.cost = sumTime(advice.savings);
  advice.evidence = evidence.tabulate(context);
  advice.basis = context.say(
      "The device's idle time from each wait until the next kernel, up to {}.",
      "每次同步到下一个算子之间的设备空闲，每次至多计 {}。",
      formatUs(double(refill) / 1e3));
  return evidence;
}

static bool checkSynchronizedLaunches(Context &context) {
  constexpr int64_t leastLaunches = 5;
  Language say = context.say;
  auto waits = [](StringRef name) {
    return name.starts_with("aclrtSynchronizeStream");
  };
  auto launches = [](StringRef name) { return name == "Node@launch"; };
  int64_t launched = totalApis(context, launches).calls;
  int64_t followed = std::min(launched, totalApis(context, waits).calls);
  double most = context.rules["synchronized_launch_share"] * double(launched);
  if (launched < leastLaunches || double(followed) <= most)
    return false;
  std::vector<std::pair<int64_t, bool>> order;
  context.forEachSpan(
      &Thread::apis,
      [&](StringRef name) { return waits(name) || launches(name); },
      [&](uint32_t, const Span &call) {
        order.emplace_back(call.start, waits(context.nameOf(call)));
      });
  llvm::sort(order);
  followed = order.empty() ? followed : 0;
  for (auto [before, after] : llvm::zip(order, llvm::drop_begin(order)))
    followed += !before.second && after.second;
  if (double(followed) <= most)
    return false;
  Advice advice{"synchronize", say("Stop synchronising after each launch",
                                   "避免每次下发后都做流同步")};
  saveDrains(context, advice, waits);
  if (order.empty())
    saveApis(context, advice, waits, [](const Span &) { return 1.0; });
  advice.finding =
      say("aclrtSynchronizeStream follows {} of {} launches, which costs {}.",
          "{1} 次下发中有 {0} 次紧跟 aclrtSynchronizeStream，损失{2}。",
          followed, launched, context.describeTime(advice.cost));
  advice.action = say("Turn blocking launches off, and remove the waits at "
                      "these call stacks.",
                      "关闭同步下发，并去掉这些调用栈处的同步。");
  advice.code = "unset ASCEND_LAUNCH_BLOCKING";
  context.advice.push_back(std::move(advice));
  return true;
}

static void checkDrains(Context &context) {
  Language say = context.say;
  Advice advice{"blocking-wait", say("Wait for the device less often",
                                     "减少 Host 对设备的同步等待")};
  HostEvidence evidence = saveDrains(context, advice, [](StringRef name) {
    return name.starts_with("aclrtSynchronize");
  });
  if (!context.timeline.hasDevice ||
      context.timeline.toShare(advice.cost) < context.rules["drain_share"])
    return;
  advice.finding =
      say("{} waits empty the device's queue, and it idles for {}.",
          "{} 次同步清空了设备队列，导致设备空闲{}。", evidence.total.calls,
          context.describeTime(advice.cost));
  advice.action =
      say("item(), cpu(), printing a tensor and synchronize() all wait. Keep "
          "values on the device, and read them every few steps.",
          "item()、cpu()、打印张量和 synchronize() 都会同步。"
          "把数值留在设备上，每隔若干 step 再读取。");
  advice.code = "total += loss.detach()\nif step % 100 == 0:\n    "
                "print(total.item())";
  context.advice.push_back(std::move(advice));
}

static void checkAllocations(Context &context) {
  Language say = context.say;
  auto allocates = [](StringRef name) {
    return llvm::is_contained(
        {"aclMallocMemInner", "aclrtFree", "aclrtFreePhysical"}, name);
  };
  ApiTotal total = totalApis(context, allocates);
  if (total.duration < context.getNanoseconds("memory_calls_us"))
    return;
  Advice advice{"memory", say("Stop allocating and freeing device memory",
                              "避免反复申请和释放设备内存")};
  saveApis(context, advice, allocates, [](const Span &) { return 1.0; });
  advice.finding = say("{} calls that allocate or free memory take {}.",
                       "{} 次内存申请或释放耗时{}。", total.calls,
                       context.describeTime(total.duration));
  advice.basis = describeIdleBasis(say);
  advice.action = say("Remove calls of empty_cache(), and let segments grow. "
                      "If the memory is nearly full, shrink the batch.",
                      "去掉 empty_cache() 调用并启用可扩展内存段；"
                      "若内存接近用尽，请减小 batch。");
  advice.code = "export PYTORCH_NPU_ALLOC_CONF=expandable_segments:True";
  context.advice.push_back(std::move(advice));
}

/// Gathers the outermost calls with an accepted name that last long enough.
static HostEvidence saveCalls(const Context &context, Advice &advice,
                              NameTest accepts, double shortest) {
  HostEvidence evidence;
  std::pair<uint32_t, int64_t> covered{none, 0};
  context.forEachSpan(
      &Thread::calls, accepts, [&](uint32_t thread, const Span &call) {
        if (call.duration < shortest ||
            (thread == covered.first && call.getEnd() <= covered.second))
          return;
        covered = {thread, call.getEnd()};
        evidence.add(context.nameOf(call),
                     context.profile.findStack(thread, call.start),
                     call.duration,
                     context.saveIdle(advice, {call.start, call.getEnd()}));
      });
  advice.cost = evidence.total.time;
  advice.evidence = evidence.tabulate(context);
  advice.basis = describeIdleBasis(context.say);
  return evidence;
}

static void checkDataLoading(Context &context) {
  Language say = context.say;
  double slow = context.getNanoseconds("data_loader_us");
  Advice advice{"data-loader", say("Load data faster", "加快数据加载")};
  HostEvidence evidence = saveCalls(
      context, advice,
      [](StringRef name) { return name.contains_insensitive("dataloader"); },
      slow);
  if (evidence.total.calls == 0)
    return;
  advice.finding =
      say("{} waits for the DataLoader last {} or more: {}.",
          "{} 次 DataLoader 等待不短于 {}：{}。", evidence.total.calls,
          formatUs(slow / 1e3), context.describeTime(advice.cost));
  advice.action = say("Use more workers, and keep the data on a local disk. "
                      "'aoe-advisor env' gives the count for this machine.",
                      "增加加载进程数，并把数据放在本地磁盘。"
                      "'aoe-advisor env' 会给出适合本机的进程数。");
  advice.code = "DataLoader(dataset, num_workers=8, pin_memory=True, "
                "persistent_workers=True)";
  context.advice.push_back(std::move(advice));
}

static void checkSyncBatchNorm(Context &context) {
  Language say = context.say;
  Advice advice{"sync-batch-norm",
                say("Use fewer SyncBatchNorm layers", "减少 SyncBatchNorm")};
  HostEvidence evidence = saveCalls(
      context, advice,
      [](StringRef name) { return name.equals_insensitive("SyncBatchNorm"); },
      0);
  if (double(evidence.total.calls) < context.rules["sync_batch_norm_calls"])
    return;
  advice.finding = say("{} calls of SyncBatchNorm each wait for all ranks: {}.",
                       "{} 次 SyncBatchNorm 调用都需要等待所有 rank：{}。",
                       evidence.total.calls, context.describeTime(advice.cost));
  advice.action =
      say("Where each card's batch is large enough, use plain "
          "BatchNorm: remove this line.",
          "单卡 batch 足够大时改用普通 BatchNorm，即删除下面这一行。");
  advice.code = "model = torch.nn.SyncBatchNorm.convert_sync_batchnorm(model)";
  context.advice.push_back(std::move(advice));
}

/// PyTorch's fallback copies an operator's inputs to the host, and its results
/// back, inside the operator's own event.
static void checkCpuFallbacks(Context &context) {
  enum Sign : uint8_t { ToHost = 1, ToDevice = 2, Both = 3 };
  Language say = context.say;
  auto signOf = [](StringRef name) {
    if (name == "aten::_to_cpu" || name == "aten::_copy_from_and_resize")
      return int(Both);
    return name.contains("device_to_host") * ToHost +
           name.contains("host_to_device") * ToDevice;
  };
  Advice advice{"cpu-fallback", say("Replace operators that fall back to the "
                                    "host's CPU",
                                    "替换回退到 Host CPU 的算子")};
  HostEvidence evidence;
  const Span *current = nullptr;
  int signs = 0;
  context.forEachSpan(
      &Thread::calls, [&](StringRef name) { return signOf(name) != 0; },
      [&](uint32_t thread, const Span &copy) {
        const Span *op = context.profile.findOuterOperator(thread, copy.start);
        if (!op || op == &copy ||
            llvm::is_contained({"aten::to", "aten::_to_copy", "aten::copy_"},
                               context.nameOf(*op)))
          return;
        int before = std::exchange(current, op) == op ? signs : 0;
        signs = before | signOf(context.nameOf(copy));
        if (signs == Both && before != Both)
          evidence.add(context.nameOf(*op),
                       context.profile.findStack(thread, op->start),
                       op->duration,
                       context.saveIdle(advice, {op->start, op->getEnd()}));
      });
  if (evidence.total.calls == 0)
    return;
  advice.cost = evidence.total.time;
  advice.evidence = evidence.tabulate(context);
  advice.finding =
      say("{} calls copy their tensors to the host and back, as "
          "torch_npu has no kernel for them on CANN {}: {}.",
          "{} 次调用把张量拷到 Host 再拷回，因为 torch_npu 在 CANN "
          "{} 上没有对应实现：{}。",
          evidence.total.calls, context.cann.getText(),
          context.describeTime(advice.cost));
  advice.basis = describeIdleBasis(say);
  advice.action = say("Build them from supported operators, or upgrade "
                      "torch_npu and CANN. This lists each in the job's log.",
                      "改用已支持的算子实现，或升级 torch_npu 和 CANN。"
                      "以下命令可在日志中列出这些算子。");
  advice.code = "grep 'fall back to run on the CPU' JOB.log";
  context.advice.push_back(std::move(advice));
}

void checkHost(Context &context) {
  checkCompilation(context);
  if (!checkSynchronizedLaunches(context))
    checkDrains(context);
  checkAllocations(context);
  checkDataLoading(context);
  checkSyncBatchNorm(context);
  checkCpuFallbacks(context);
}

} // namespace aoe::advisor
