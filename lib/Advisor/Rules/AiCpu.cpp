// Operators that miss the AI Core, and conversions between those that do not.

#include "Rules.h"

#include <set>

namespace aoe::advisor {

static std::string toPlainType(StringRef cell) {
  std::string type = getBareName(cell).upper();
  if (type == "FLOAT32")
    return "FLOAT";
  if (type == "FLOAT64")
    return "DOUBLE";
  return type == "BFLOAT16" ? "BF16" : type;
}

/// The first of the operator's types that the AI Core lacks, or nothing.
static std::string findForeignType(const Context &context, const Operator &op) {
  const AiCoreTypes *known = nullptr;
  auto rank = [](const AiCoreTypes &entry) {
    return std::pair(entry.op != "*", entry.since);
  };
  for (const AiCoreTypes &entry : context.rules.aiCoreTypes)
    if (entry.since <= context.cann &&
        (entry.op == "*" || op.type.equals_insensitive(entry.op)) &&
        (!known || rank(*known) < rank(entry)))
      known = &entry;
  for (StringRef cell : {op.inputs.types, op.outputs.types})
    for (StringRef tensor : llvm::split(cell, ';'))
      if (std::string type = toPlainType(tensor);
          known && !type.empty() && type != "UNDEFINED" &&
          !llvm::is_contained(known->types, type))
        return type;
  return "";
}

namespace {
struct Remedy {
  std::string cause, fix, code;
};
} // namespace

static Remedy findRemedy(const Context &context, const Operator &op) {
  Language say = context.say;
  for (const AiCpuOperator &known : context.rules.aiCpuOperators)
    if ((!known.before || context.cann < *known.before) &&
        llvm::any_of(known.types, [&](StringRef type) {
          return op.type.equals_insensitive(type);
        }))
      return {say(known.cause), say(known.fix), known.code};
  std::string type = findForeignType(context, op);
  if (type.empty() && (op.inputs.types.contains_insensitive("INT64") ||
                       op.outputs.types.contains_insensitive("INT64")))
    return {say("Perhaps its 64-bit integers", "可能是因为使用了 64 位整数"),
            say("Try int32", "尝试改用 int32"), "x = x.to(torch.int32)"};
  if (type.empty())
    return {say("No known cause in CANN {}", "在 CANN {} 中原因未知",
                context.cann.getText())};
  const char *better = StringRef(type).contains("INT") ? "int32" : "float32";
  return {say("The AI Core of CANN {} has no {} kernel for {}",
              "CANN {0} 的 AI Core 不支持 {2} 类型的 {1}",
              context.cann.getText(), op.type, type),
          say("Use {} instead of {}", "用 {} 代替 {}", better, type),
          fmt::format("x = x.to(torch.{})", better)};
}

void checkAiCpu(Context &context) {
  Language say = context.say;
  double slow = context.getNanoseconds("slow_kernel_us");
  double speedup = context.rules["ai_cpu_speedup"];
  std::map<const Operator *, Remedy> remedies;
  Advice advice{"ai-cpu", say("Move operators off the AI CPU",
                              "避免算子在 AI CPU 上执行")};
  int64_t calls = context.judgeKernels(
      advice,
      [&](const Kernel &kernel, const Operator &op) -> std::optional<Verdict> {
        if (op.unit != Unit::AiCpu || double(kernel.duration) < slow)
          return std::nullopt;
        auto [entry, isNew] = remedies.try_emplace(&op);
        const Remedy &remedy =
            isNew ? entry->second = findRemedy(context, op) : entry->second;
        return Verdict{remedy.fix.empty() ? 0 : 1 - 1 / speedup, remedy.cause};
      });
  if (calls == 0)
    return;
  std::set<std::string> fixes, edits;
  for (const auto &[op, remedy] : remedies) {
    if (!remedy.fix.empty())
      fixes.insert(say("{}: {}.", "{}：{}。", op->type, remedy.fix));
    if (!remedy.code.empty())
      edits.insert(remedy.code);
  }
  advice.finding = say("{} calls of {} or more run on the AI CPU: {}.",
                       "{} 次不短于 {} 的调用在 AI CPU 上执行：{}。", calls,
                       formatUs(slow / 1e3), context.describeTime(advice.cost));
  advice.basis =
      say("Operators with a known fix become {} times as fast, the smaller of "
          "Huawei's two published gains. Time hidden behind the AI Core is "
          "left out.",
          "有已知修改方法的算子按加速 {} 倍计，取华为公开的两个案例中较小者；"
          "被 AI Core 掩盖的时间不计。",
          speedup);
  advice.action =
      fixes.empty()
          ? say("No replacement is known. Try a later CANN, or compute the "
                "value once, outside the step.",
                "暂无已知的替换方法。可尝试更高版本的 CANN，或把该计算移到 "
                "step 之外。")
          : llvm::join(fixes, " ");
  advice.code = llvm::join(edits, "\n");
  context.advice.push_back(std::move(advice));
}

/// Judges the kernels of one type that convert `property` of a tensor, and
/// returns whether they take enough of the time to matter.
static bool judgeConversions(const Context &context, Advice &advice,
                             StringRef type,
                             StringRef profile::Tensors::*property) {
  using Form = std::pair<StringRef, StringRef>;
  auto formOf = [&](const profile::Tensors &side) {
    return Form(side.shapes.split(';').first, getBareName(side.*property));
  };
  auto converts = [&](const Operator &op) {
    return op.type.equals_insensitive(type) && op.unit != Unit::AiCpu;
  };
  std::map<std::pair<Form, Form>, int64_t> counts;
  for (const Kernel &kernel : context.profile.kernels)
    if (const Operator &op = context.profile.getOperator(kernel); converts(op))
      ++counts[{formOf(op.inputs), formOf(op.outputs)}];
  int64_t calls = context.judgeKernels(
      advice,
      [&](const Kernel &, const Operator &op) -> std::optional<Verdict> {
        if (!converts(op))
          return std::nullopt;
        Form from = formOf(op.inputs), to = formOf(op.outputs);
        if (from.second == to.second)
          return Verdict();
        return Verdict{ratio(counts[{to, from}], counts[{from, to}]),
                       fmt::format("{} -> {}", from.second, to.second)};
      });
  double computing = sumTime(context.timeline.computing);
  if (advice.cost == 0 ||
      advice.cost < context.rules["conversion_share"] * computing)
    return false;
  Language say = context.say;
  advice.finding = say("{} calls of {} take {}, which is {} of the computing.",
                       "{} 次 {} 调用耗时{}，占计算时间的 {}。", calls, type,
                       context.describeTime(advice.cost),
                       formatShare(advice.cost / computing));
  advice.basis = say("At most the conversions that another one undoes, on a "
                     "tensor of the same shape.",
                     "至多节省在相同 shape 的张量上被反向转换抵消的那些转换。");
  return true;
}

void checkConversions(Context &context) {
  Language say = context.say;
  if (Advice advice{"transdata", say("Convert fewer layouts (TransData)",
                                     "减少格式转换（TransData）")};
      judgeConversions(context, advice, "TransData",
                       &profile::Tensors::formats)) {
    advice.action =
        context.isEager
            ? say("Let tensors stay in the device's layouts between operators. "
                  "A view or a reshape of one forces a conversion, so keep "
                  "those out from between convolutions and products.",
                  "让张量在算子之间保持设备私有格式。对其做 view 或 reshape "
                  "会触发转换，应避免在卷积、矩阵乘之间使用。")
            : say("Remove the reshapes and transposes between convolutions and "
                  "products. This command applies the rewrites that are safe.",
                  "去掉卷积、矩阵乘之间的 Reshape 和 Transpose。"
                  "以下命令会应用安全的改写。");
    advice.code = context.isEager
                      ? "torch.npu.config.allow_internal_format = True"
                      : "aoe-opt MODEL.onnx --subgraph-tune -o /dev/null";
    context.advice.push_back(std::move(advice));
  }
  if (Advice advice{"cast",
                    say("Convert fewer types (Cast)", "减少类型转换（Cast）")};
      judgeConversions(context, advice, "Cast", &profile::Tensors::types)) {
    advice.action =
        say("Keep the weights and the activations in one 16-bit type, remove "
            "needless float() calls, and check the accuracy.",
            "让权重和激活保持同一种 16 位类型，去掉多余的 float() "
            "调用，并检查精度。");
    advice.code = context.isEager
                      ? "model = model.to(torch.float16)  # or torch.bfloat16"
                      : "atc --precision_mode=force_fp16 ...";
    context.advice.push_back(std::move(advice));
  }
}

} // namespace aoe::advisor
