// How well slow kernels use the AI Cores, and which are worth tuning.

#include "Rules.h"

#include "aoe/Support/Rank.h"
#include "aoe/Support/Text.h"

#include "llvm/Support/JSON.h"

#include <set>

using namespace aoe::profile;

namespace aoe::advisor {

using Judgement = std::optional<Verdict>;

static bool isSlow(const Context &context, const Kernel &kernel) {
  Unit unit = context.profile.getOperator(kernel).unit;
  return (unit == Unit::Cube || unit == Unit::Vector) &&
         double(kernel.duration) > context.getNanoseconds("slow_kernel_us");
}

static std::string describeBusiest(Language say, const PipeRatios &pipes) {
  const auto *busiest = std::ranges::max_element(pipes);
  return say("{} is busiest, at {}", "{} 最忙，占 {}",
             StringRef(pipeNames[busiest - pipes.begin()]),
             formatShare(*busiest));
}

/// Counters have three places, which a float holds only nearly.
static bool reaches(float ratio, double threshold) {
  return ratio >= float(threshold);
}

static std::string getTuneCommand(const Context &context) {
  return fmt::format("aoe-advisor analyze profiling --tune -d {}",
                     quoteForShell(context.analysis.path));
}

static std::string describeTuningGain(const Context &context) {
  return context.say(
      "At most {} of their time. In public measurements of MatMul on a 910B3, "
      "the best tiling beat the default by 5% on 2 shapes of 32.",
      "至多为其耗时的 {}。在 910B3 的公开 MatMul 实测中，32 个 shape 里只有 2 "
      "个的最优切分比默认值快 5%。",
      formatShare(context.rules["tuning_gain"]));
}

static void checkBlocks(Context &context) {
  Language say = context.say;
  Advice advice{"block-dim", say("Give every core work", "让所有核都参与计算")};
  int64_t calls = context.judgeKernels(
      advice, [&](const Kernel &kernel, const Operator &op) -> Judgement {
        int64_t cores = op.unit == Unit::Vector && context.chip.vectorCores > 0
                            ? context.chip.vectorCores
                            : context.chip.cubeCores;
        if (!isSlow(context, kernel) || cores == 0 || op.blocks % cores == 0)
          return std::nullopt;
        return Verdict{1 - ratio(op.blocks, roundUp(op.blocks, cores)),
                       say("{} blocks on {} cores", "{} 个 block，{} 个核",
                           op.blocks, cores)};
      });
  if (calls == 0)
    return;
  advice.finding =
      say("{} calls have a block count that is no multiple of the "
          "cores, so some cores wait: {}.",
          "{} 次调用的 Block Dim 不是核数的整数倍，部分核空闲：{}。", calls,
          context.describeTime(advice.cost));
  advice.basis = say("At most the share of the cores that wait, if the work "
                     "were spread evenly.",
                     "假设任务能均分到各核，至多节省空闲核所占的比例。");
  advice.action =
      say("Make the batch or the split axis a multiple of the core "
          "count, or tune these operators.",
          "把 batch 或被切分的轴调整为核数的整数倍，或对这些算子调优。");
  advice.code = getTuneCommand(context);
  advice.isGeneral = true;
  context.advice.push_back(std::move(advice));
}

/// The pipe that limits a kernel, by the thresholds for its kind.
static std::optional<Pipe> findBound(const RuleBook &rules, const Operator &op,
                                     const PipeRatios &pipes) {
  using Limits = std::vector<std::pair<Pipe, const char *>>;
  static const Limits attention{{Mac, "bound_ratio"},
                                {Mte2, "bound_ratio"},
                                {Fixpipe, "attention_ratio"},
                                {Vec, "attention_ratio"}},
      cube{{Mac, "bound_ratio"}, {Mte2, "cube_mte2_ratio"}},
      vector{{Vec, "vector_ratio"},
             {Mte2, "vector_ratio"},
             {Mte3, "vector_ratio"}};
  for (auto [pipe, threshold] :
       usesCube(op) ? (isAttention(op) ? attention : cube) : vector)
    if (reaches(pipes[pipe], rules[threshold]))
      return pipe;
  if (!usesCube(op) && reaches(pipes[Vec] + pipes[Mte2] + pipes[Mte3],
                               rules["vector_summed_ratio"]))
    return std::ranges::max({Vec, Mte2, Mte3}, {},
                            [&](Pipe pipe) { return pipes[pipe]; });
  return std::nullopt;
}

static void checkMemoryBound(Context &context) {
  Language say = context.say;
  Advice advice{"memory-bound", say("Move fewer bytes in memory-bound kernels",
                                    "减少访存受限算子的数据搬运")};
  int64_t calls = context.judgeKernels(
      advice, [&](const Kernel &kernel, const Operator &op) -> Judgement {
        const PipeRatios *pipes = context.getPipes(kernel);
        std::optional<Pipe> bound = pipes && isSlow(context, kernel)
                                        ? findBound(context.rules, op, *pipes)
                                        : std::nullopt;
        if (!bound || bound == Mac || bound == Vec)
          return std::nullopt;
        // An optimizer needs its 32 bits, and conversions have their own rules.
        bool canNarrow =
            getBareName(op.inputs.types).equals_insensitive("FLOAT") &&
            !op.type.starts_with("Apply") && !op.type.starts_with("Foreach") &&
            op.type != "Cast" && op.type != "TransData";
        return Verdict{canNarrow ? (*pipes)[*bound] / 2 : 0,
                       say("bound by {}, at {}", "{} 受限，占 {}",
                           StringRef(pipeNames[*bound]),
                           formatShare((*pipes)[*bound]))};
      });
  if (calls == 0)
    return;
  advice.finding = say("{} calls are limited by moving data: {}.",
                       "{} 次调用受限于数据搬运：{}。", calls,
                       context.describeTime(advice.cost));
  advice.basis =
      say("At most half the moving time of those in float32, "
          "optimizers and conversions aside.",
          "至多节省其中 float32 算子搬运时间的一半，不含优化器和转换算子。");
  advice.action = say("Tuning cannot help these. Where accuracy allows, use 16 "
                      "bits; otherwise fuse them with their neighbours.",
                      "调优对这些算子无效。精度允许时改用 16 位类型，"
                      "否则与相邻算子融合。");
  advice.code = context.isEager ? "x = x.to(torch.float16)  # or torch.bfloat16"
                                : "atc --precision_mode=force_fp16 ...";
  advice.isGeneral = true;
  context.advice.push_back(std::move(advice));
}

/// CANN's tuner takes only kernels that were compiled for fixed shapes.
static std::string getAoeCommand(const Advice &advice,
                                 const std::set<StringRef> &fixedShapeNames) {
  constexpr size_t mostOperators = 10;
  std::vector<std::string> names;
  for (const std::vector<Value> &row : advice.evidence.rows)
    if (StringRef name = row[1].text;
        fixedShapeNames.contains(name) && names.size() < mostOperators &&
        !llvm::is_contained(names,
                            printed(llvm::json::Value(toValidUtf8(name)))))
      names.push_back(printed(llvm::json::Value(toValidUtf8(name))));
  if (names.empty())
    return "";
  return fmt::format(
      "\nprintf '%s' {} > ops.cfg\naoe --job_type=2 --model_path=GRAPH_DUMPS "
      "--tune_ops_file=ops.cfg",
      quoteForShell(
          fmt::format(R"({{"tune_ops_name": [{}]}})", fmt::join(names, ", "))));
}

static void checkNoBound(Context &context) {
  Language say = context.say;
  double bound = context.rules["bound_ratio"];
  std::set<StringRef> fixedShapeNames;
  Advice advice{"no-bound", say("Tune kernels that no pipeline limits",
                                "调优没有达到任何流水瓶颈的算子")};
  int64_t calls = context.judgeKernels(
      advice, [&](const Kernel &kernel, const Operator &op) -> Judgement {
        const PipeRatios *pipes = context.getPipes(kernel);
        if (!pipes || !isSlow(context, kernel) ||
            std::ranges::max(*pipes) > float(bound))
          return std::nullopt;
        if (!op.isShapeGeneric)
          fixedShapeNames.insert(op.name);
        return Verdict{std::min(context.rules["tuning_gain"],
                                1 - std::ranges::max(*pipes) / bound),
                       describeBusiest(say, *pipes)};
      });
  if (calls == 0)
    return;
  advice.finding = say("In {} calls no pipeline is busy for over {}: {}.",
                       "{} 次调用中没有任何流水的占用率超过 {}：{}。", calls,
                       formatShare(bound), context.describeTime(advice.cost));
  advice.basis = describeTuningGain(context);
  advice.action = say("Search for tilings that overlap the pipelines better.",
                      "搜索能让各流水更好重叠的切分方式。");
  advice.code =
      getTuneCommand(context) + getAoeCommand(advice, fixedShapeNames);
  advice.isGeneral = true;
  context.advice.push_back(std::move(advice));
}

/// The sizes that should be multiples, each with its multiple.
static std::vector<std::pair<int64_t, int64_t>>
listAlignedSizes(const RuleBook &rules, const Operator &op) {
  std::vector<std::pair<int64_t, int64_t>> sizes;
  llvm::SmallVector<Extents, 4> shapes = splitShapes(op.inputs.shapes);
  if (isProduct(op)) {
    int64_t width =
        getBareName(op.inputs.types).equals_insensitive("FLOAT") ? 4 : 2;
    auto formats = llvm::to_vector(llvm::split(op.inputs.formats, ';'));
    formats.resize(2);
    for (auto [shape, format] : llvm::zip(shapes, formats))
      if (shape.size() >= 2 && !format.contains_insensitive("FRACTAL"))
        sizes.emplace_back(shape.back(),
                           ceilDiv(int64_t(rules["inner_axis_bytes"]), width));
    return sizes;
  }
  // The layout is not recorded, but the softmax's statistics are B,N,S,8.
  auto multiple = int64_t(rules["attention_multiple"]);
  double elements = 1;
  for (int64_t size : shapes.front())
    elements *= double(size);
  shapes.append(splitShapes(op.outputs.shapes));
  for (const Extents &shape : llvm::drop_begin(shapes))
    if (shape.size() == 4 && shape[3] == 8) {
      double head =
          elements / double(shape[0]) / double(shape[1]) / double(shape[2]);
      if (head >= 1 && head < UINT32_MAX)
        return {{int64_t(head), multiple}, {shape[2], multiple}};
    }
  if (shapes.front().size() == 4)
    sizes.emplace_back(shapes.front().back(), multiple);
  return sizes;
}

static void checkAlignment(Context &context) {
  Language say = context.say;
  Advice advice{"alignment", say("Align the axes of products and attention",
                                 "对齐矩阵乘和注意力算子的轴")};
  std::string example;
  int64_t calls = context.judgeKernels(
      advice, [&](const Kernel &kernel, const Operator &op) -> Judgement {
        if (!isSlow(context, kernel) || !(isProduct(op) || isAttention(op)))
          return std::nullopt;
        const PipeRatios *pipes = context.getPipes(kernel);
        for (auto [size, multiple] : listAlignedSizes(context.rules, op)) {
          int64_t padded = roundUp(size, multiple);
          if (padded == size)
            continue;
          if (example.empty())
            example = fmt::format("x = torch.nn.functional.pad(x, (0, {}))  # "
                                  "{} -> {}",
                                  padded - size, size, padded);
          return Verdict{(pipes ? (*pipes)[Mte2] : 1) *
                             (1 - ratio(size, padded)),
                         say("{} is no multiple of {}", "{} 不是 {} 的整数倍",
                             size, multiple)};
        }
        return std::nullopt;
      });
  if (calls == 0)
    return;
  advice.finding = say("{} calls have an inner axis, a head size or a length "
                       "that is not aligned: {}.",
                       "{} 次调用的内轴、头维度或序列长度未对齐：{}。", calls,
                       context.describeTime(advice.cost));
  advice.basis = say("At most the part of the loading time that goes to "
                     "half-filled transfers.",
                     "至多节省载入时间中未填满的搬运所占的部分。");
  advice.action = say("Choose aligned sizes for the model, or pad them once, "
                      "such as the vocabulary.",
                      "为模型选择对齐的尺寸，或一次性补齐，例如词表大小。");
  advice.code = example;
  context.advice.push_back(std::move(advice));
}

static void checkFrequency(Context &context) {
  Language say = context.say;
  const std::map<int64_t, double> &clock = context.profile.clock;
  if (clock.empty())
    return;
  double full = std::max(double(context.profile.statedChip.megahertz),
                         std::ranges::max(llvm::make_second_range(clock)));
  Advice advice{"frequency",
                say("Stop the AI Core from slowing down", "排查 AI Core 降频")};
  int64_t calls = context.judgeKernels(
      advice, [&](const Kernel &kernel, const Operator &op) -> Judgement {
        auto next = clock.upper_bound(kernel.start);
        if (next == clock.begin() || kernel.duration == 0 ||
            op.unit == Unit::AiCpu || op.unit == Unit::Communication)
          return std::nullopt;
        double mean = std::prev(next)->second;
        for (; next != clock.end() && next->first < kernel.getEnd(); ++next)
          mean += (next->second - std::prev(next)->second) *
                  ratio(kernel.getEnd() - next->first, kernel.duration);
        if (full - mean < context.rules["frequency_drop"] * full)
          return std::nullopt;
        return Verdict{1 - mean / full,
                       fmt::format("{:.0f} / {:.0f} MHz", mean, full)};
      });
  if (calls == 0)
    return;
  advice.finding = say("{} calls ran well below the clock's {:.0f} MHz: {}.",
                       "{} 次调用的频率明显低于 {:.0f} MHz：{}。", calls, full,
                       context.describeTime(advice.cost));
  advice.basis =
      say("Their time falls in step with the clock.", "耗时按频率等比例缩短。");
  advice.action =
      say("Check the card's temperature and power.", "检查该卡的温度和功耗。");
  advice.code = "npu-smi info";
  context.advice.push_back(std::move(advice));
}

static Advice describeTuning(const Context &context, const Tuning &tuning) {
  Language say = context.say;
  Advice advice{"tuned", say("Use the tuned bank", "使用调优后的知识库")};
  advice.evidence = makeTable(say, {"type", "input_shapes", "calls",
                                    "measured_us", "baseline_us", "best_us",
                                    "source", "status", "delivery"});
  double saving = 0;
  int64_t improved = 0;
  for (const TunedTask &task : tuning.tasks) {
    if (task.baselineUs <= 0)
      continue;
    double time = 1e3 * task.measuredUs * double(task.calls);
    advice.cost += time;
    if (task.delivery == "bank" && task.bestUs < task.baselineUs) {
      saving += time * (1 - task.bestUs / task.baselineUs);
      ++improved;
    }
    advice.evidence.rows.push_back(
        {task.op, task.inputs, task.calls, task.measuredUs, task.baselineUs,
         task.bestUs, task.source, task.status, task.delivery});
  }
  rankBy(advice.evidence.rows, [](const std::vector<Value> &row) {
    return *row[2].number * *row[3].number;
  });
  context.saveSpread(advice, context.timeline.computing, saving);
  advice.finding = say(
      "Of {} operators tuned for {}, {} gain through the bank. Written: {}.",
      "为 {1} 调优了 {0} 个算子，其中 {2} 个可通过知识库获益。已写入：{3}。",
      advice.evidence.rows.size(), tuning.target, improved,
      llvm::join(tuning.bankFiles, ", "));
  advice.basis =
      say("The tuner's ratio of tuned to default, applied to the "
          "profile's times, where CANN reads the bank.",
          "对 CANN 会读取知识库的算子，把调优前后的耗时比例用于实测耗时。");
  advice.action = say("The tuner's own report is '{}'.", "调优报告见 '{}'。",
                      tuning.report);
  if (improved == 0)
    advice.title = say("Tuning found no gain that the bank can deliver",
                       "调优未发现可通过知识库获得的收益");
  else
    advice.code = "export " + llvm::join(tuning.environment, " ");
  return advice;
}

static void checkTuning(Context &context) {
  if (context.analysis.tuning)
    return context.advice.push_back(
        describeTuning(context, *context.analysis.tuning));
  Language say = context.say;
  std::set<StringRef> fixedShapeNames;
  Advice advice{"tune", say("Tune the products and convolutions",
                            "调优矩阵乘和卷积算子")};
  int64_t calls = context.judgeKernels(
      advice, [&](const Kernel &kernel, const Operator &op) -> Judgement {
        const PipeRatios *pipes = context.getPipes(kernel);
        if (!isSlow(context, kernel) || !usesCube(op) || isAttention(op) ||
            (pipes && reaches((*pipes)[Mac], context.rules["bound_ratio"])))
          return std::nullopt;
        if (!op.isShapeGeneric)
          fixedShapeNames.insert(op.name);
        return Verdict{context.rules["tuning_gain"],
                       pipes ? fmt::format("mac {}", formatShare((*pipes)[Mac]))
                             : ""};
      });
  if (calls == 0)
    return;
  advice.finding = say("{} calls are not shown to keep the cube busy: {}.",
                       "{} 次调用未显示出 Cube 已被充分利用：{}。", calls,
                       context.describeTime(advice.cost));
  advice.basis = describeTuningGain(context);
  advice.action = say("This searches their tilings, and writes the bank.",
                      "以下命令会搜索切分方式并写入知识库。");
  advice.code =
      getTuneCommand(context) + getAoeCommand(advice, fixedShapeNames);
  advice.isGeneral = true;
  context.advice.push_back(std::move(advice));
}

void checkCoreUse(Context &context) {
  checkBlocks(context);
  checkMemoryBound(context);
  checkNoBound(context);
  checkAlignment(context);
  checkFrequency(context);
  checkTuning(context);
}

} // namespace aoe::advisor
