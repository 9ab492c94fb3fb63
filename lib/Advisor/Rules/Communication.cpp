// What one card's profile shows of its communication.

#include "Rules.h"

#include "aoe/Support/Rank.h"
#include "aoe/Support/Text.h"

#include "llvm/Support/Path.h"

using namespace aoe::profile;

namespace aoe::advisor {

/// Saves a part of a collective's time, where no computing hides it.
static void saveCollective(const Context &context, Advice &advice,
                           const Collective &op, double time) {
  if (op.duration > 0 && context.timeline.isPlaced)
    intersect(context.timeline.communicating,
              {op.start, op.start + op.duration, time / double(op.duration)},
              &advice.savings);
}

/// Adds the collectives for which `judge` gives a time that could be saved.
static void judgeCollectives(
    const Context &context, Advice &advice,
    llvm::function_ref<std::optional<double>(const Collective &)> judge) {
  constexpr size_t mostRows = 200;
  advice.evidence = makeTable(
      context.say, {"name", "duration_us", "transit_us", "bytes", "gb_per_s"});
  double saving = 0;
  for (const Collective &op : context.profile.collectives) {
    std::optional<double> time = judge(op);
    if (!time)
      continue;
    saveCollective(context, advice, op, *time);
    saving += *time;
    advice.cost += double(op.duration);
    Traffic traffic = op.sdma;
    traffic += op.rdma;
    advice.evidence.rows.push_back({op.name, double(op.duration) / 1e3,
                                    op.transit / 1e3, traffic.bytes,
                                    unlessZero(traffic.getBandwidth())});
  }
  if (!context.timeline.isPlaced)
    context.saveSpread(advice, context.timeline.communicating, saving);
  rankBy(advice.evidence.rows,
         [](const std::vector<Value> &row) { return *row[1].number; });
  advice.evidence.rows.resize(std::min(advice.evidence.rows.size(), mostRows));
}

/// Without `communication.json`, moving cannot be told from waiting.
static void judgeCommunicationKernels(const Context &context, Advice &advice,
                                      bool isPointToPoint) {
  context.judgeKernels(
      advice,
      [&](const Kernel &kernel, const Operator &op) -> std::optional<Verdict> {
        bool sends = op.type.contains_insensitive("send") ||
                     op.type.contains_insensitive("receive");
        if (op.unit != Unit::Communication || sends != isPointToPoint)
          return std::nullopt;
        intersect(context.timeline.communicating,
                  {kernel.start, kernel.getEnd()}, &advice.savings);
        return Verdict();
      });
}

static void checkWaiting(Context &context, bool isPointToPoint) {
  Language say = context.say;
  const Timeline &timeline = context.timeline;
  Advice advice;
  if (context.profile.collectives.empty()) {
    judgeCommunicationKernels(context, advice, isPointToPoint);
    advice.basis =
        say("At most all of it that computing does not hide; only "
            "communication.json tells waiting from moving data.",
            "至多节省未被计算掩盖的全部时间；只有 communication.json "
            "才能区分等待与传输。");
  } else {
    judgeCollectives(context, advice, [&](const Collective &op) {
      return op.isPointToPoint == isPointToPoint
                 ? std::optional(double(op.duration) - op.transit)
                 : std::nullopt;
    });
    advice.basis = say("At most the time in which no data moves, where "
                       "computing does not hide it.",
                       "至多节省其中没有数据传输且未被计算掩盖的时间。");
  }
  advice.savings = unite(std::move(advice.savings));
  if (timeline.toShare(sumTime(advice.savings)) <
      context.rules["communication_share"])
    return;
  std::string time = context.describeTime(advice.cost);
  if (isPointToPoint) {
    advice.rule = "pipeline-bubble";
    advice.title = say("Shrink the pipeline's bubble", "减小流水线气泡");
    advice.finding =
        say("Sends and receives take {}, waiting for other stages.",
            "点对点通信耗时{}，在等待其他流水级。", time);
    advice.action = say("Use more micro-batches, and move layers off the "
                        "slowest stage, which this command names.",
                        "增加 micro-batch 数量，并减少最慢流水级的层数；"
                        "以下命令可找出该流水级。");
  } else {
    advice.rule = "collective-wait";
    advice.title = say("Find the rank that the collectives wait for",
                       "找出集合通信在等待的 rank");
    advice.finding = say("Collectives take {}.", "集合通信耗时{}。", time);
    advice.action = say("A collective ends only when the last rank arrives. "
                        "Profile each rank, and compare them.",
                        "集合通信要等最后一个 rank 到达才能完成。"
                        "请采集所有 rank 并进行比较。");
  }
  StringRef root = context.profile.files.root;
  StringRef parent = llvm::sys::path::parent_path(root);
  advice.code = "aoe-advisor cluster -d " +
                (root.ends_with("_ascend_pt")
                     ? quoteForShell(parent.empty() ? "." : parent)
                     : "FOLDER_OF_ALL_RANKS");
  advice.isGeneral = true;
  context.advice.push_back(std::move(advice));
}

static void checkSmallPackets(Context &context, Traffic Collective::*link,
                              const char *name, const char *threshold) {
  Language say = context.say;
  double small = context.rules[threshold], best = 0;
  int64_t all = 0, few = 0;
  for (const Collective &op : context.profile.collectives) {
    all += (op.*link).bytes > 0;
    few += (op.*link).bytes > 0 && (op.*link).bytes < small;
    best = std::max(best, (op.*link).getBandwidth());
  }
  if (double(few) <= context.rules["small_packet_share"] * double(all))
    return;
  Advice advice{"small-packets", say("Send fewer, larger messages over {}",
                                     "合并 {} 上的小包通信", name)};
  judgeCollectives(context, advice, [&](const Collective &op) {
    const Traffic &traffic = op.*link;
    return traffic.bytes > 0 && traffic.bytes < small && best > 0
               ? std::optional(op.transit * (1 - traffic.getBandwidth() / best))
               : std::nullopt;
  });
  advice.finding = say("{} of {} collectives move under {:.0f} MB: {}.",
                       "{1} 次通信中有 {0} 次小于 {2:.0f} MB：{3}。", few, all,
                       small / 1e6, context.describeTime(advice.cost));
  advice.basis = say("They move at this profile's best rate, {:.1f} GB/s.",
                     "按本次数据中的最高带宽 {:.1f} GB/s 计。", best);
  advice.action =
      say("Use larger gradient buckets, or accumulate gradients. "
          "With ZeRO 3, try stage 1 or 2.",
          "增大梯度桶或使用梯度累积；若使用 ZeRO 3，可尝试 1 或 2。");
  advice.code = "DistributedDataParallel(model, bucket_cap_mb=100)";
  context.advice.push_back(std::move(advice));
}

static void checkContention(Context &context) {
  // A smaller message is slow whatever runs beside it.
  double least = context.rules["small_rdma_bytes"];
  double slow = context.rules["contended_gb_per_s"];
  Language say = context.say;
  if (context.profile.collectives.empty())
    return;
  Stretches products;
  for (const Kernel &kernel : context.profile.kernels)
    if (isProduct(context.profile.getOperator(kernel)))
      products.push_back({kernel.start, kernel.getEnd()});
  products = unite(std::move(products));
  Advice advice{"bandwidth-contention",
                say("Keep products and communication from sharing bandwidth",
                    "避免矩阵乘与通信争抢带宽")};
  judgeCollectives(context, advice, [&](const Collective &op) {
    double rate = op.sdma.getBandwidth();
    return op.sdma.bytes >= least && rate > 0 && rate < slow &&
                   intersect(products, {op.start, op.start + op.duration}) > 0
               ? std::optional(op.transit * (1 - rate / slow))
               : std::nullopt;
  });
  if (advice.evidence.rows.empty())
    return;
  advice.finding =
      say("{} collectives move under {} GB/s over SDMA while a "
          "MatMul runs: {}.",
          "{} 次通信在 MatMul 运行期间 SDMA 带宽低于 {} GB/s：{}。",
          advice.evidence.rows.size(), slow, context.describeTime(advice.cost));
  advice.basis =
      say("They move at {} GB/s.", "按带宽恢复到 {} GB/s 计。", slow);
  advice.action = say("Profile once with the overlap turned off, and keep "
                      "whichever is faster.",
                      "关闭计算与通信的重叠再采集一次，保留较快的配置。");
  advice.code = "aoe-advisor compare WITH_OVERLAP WITHOUT_OVERLAP";
  context.advice.push_back(std::move(advice));
}

static void checkRetransmission(Context &context) {
  Language say = context.say;
  double timeout = context.getNanoseconds("retransmission_us");
  Advice advice{"retransmission", say("Mend the network: RDMA resends",
                                      "排查网络：RDMA 发生重传")};
  judgeCollectives(context, advice, [&](const Collective &op) {
    return op.rdma.duration > timeout ? std::optional(timeout) : std::nullopt;
  });
  if (advice.evidence.rows.empty())
    return;
  advice.finding =
      say("{} collectives spend over {} in RDMA, which is the time "
          "of a resend: {}.",
          "{} 次通信的 RDMA 传输超过 {}，相当于一次重传的时间：{}。",
          advice.evidence.rows.size(), formatUs(timeout / 1e3),
          context.describeTime(advice.cost));
  advice.basis = say("One resend for each.", "每次通信按一次重传计。");
  advice.action = say("Check that HCCL_RDMA_TC and HCCL_RDMA_SL match the "
                      "switch's flow control, and read the port's counters.",
                      "确认 HCCL_RDMA_TC、HCCL_RDMA_SL 与交换机的流控配置一致，"
                      "并查看网口统计。");
  advice.code = "hccn_tool -i 0 -stat -g";
  context.advice.push_back(std::move(advice));
}

static void checkTransferSizes(Context &context) {
  constexpr size_t mostRows = 200;
  Language say = context.say;
  const Timeline &timeline = context.timeline;
  auto multiple = int64_t(context.rules["transfer_multiple"]);
  Advice advice{"byte-alignment", say("Align messages to {} bytes",
                                      "将通信数据按 {} 字节对齐", multiple)};
  advice.evidence = makeTable(say, {"detail", "calls", "total_us", "gb_per_s"});
  Traffic aligned, odd;
  int64_t copies = 0;
  for (auto [bytes, transfers] : context.profile.transfersByBytes) {
    Traffic traffic{double(bytes) * double(transfers.count),
                    transfers.duration};
    if (bytes <= multiple)
      continue;
    (bytes % multiple == 0 ? aligned : odd) += traffic;
    if (bytes % multiple == 0)
      continue;
    copies += transfers.count;
    advice.evidence.rows.push_back({fmt::format("{} B", bytes), transfers.count,
                                    transfers.duration / 1e3,
                                    traffic.getBandwidth()});
  }
  if (copies == 0)
    return;
  rankBy(advice.evidence.rows,
         [](const std::vector<Value> &row) { return *row[2].number; });
  advice.evidence.rows.resize(std::min(advice.evidence.rows.size(), mostRows));
  advice.cost = odd.duration;
  if (double exposed = sumTime(timeline.communicating);
      aligned.getBandwidth() > 0 && exposed > 0)
    context.saveSpread(advice, timeline.communicating,
                       (odd.duration - odd.bytes / aligned.getBandwidth()) *
                           exposed / (exposed + timeline.hiddenCommunication));
  advice.finding =
      say("{} copies between cards are no multiple of {} bytes: {}.",
          "{} 次卡间拷贝不是 {} 字节的整数倍：{}。", copies, multiple,
          context.describeTime(advice.cost));
  advice.basis = say("They move at the rate of this profile's aligned copies.",
                     "按本次数据中已对齐拷贝的带宽计。");
  advice.action = say("Pad each buffer, so that every rank's part is aligned.",
                      "补齐通信缓冲区，使每个 rank 分到的数据都对齐。");
  advice.code = fmt::format(
      "flat = torch.nn.functional.pad(flat, (0, -flat.numel() % (world_size * "
      "{} // flat.element_size())))",
      multiple);
  context.advice.push_back(std::move(advice));
}

void checkCommunication(Context &context) {
  checkWaiting(context, /*isPointToPoint=*/false);
  checkWaiting(context, /*isPointToPoint=*/true);
  checkSmallPackets(context, &Collective::sdma, "SDMA", "small_sdma_bytes");
  checkSmallPackets(context, &Collective::rdma, "RDMA", "small_rdma_bytes");
  checkContention(context);
  checkRetransmission(context);
  checkTransferSizes(context);
}

} // namespace aoe::advisor
