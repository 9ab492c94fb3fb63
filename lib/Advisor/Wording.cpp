#include "Wording.h"

#include "llvm/ADT/StringExtras.h"

namespace aoe::advisor {
namespace {

using enum report::Kind;

struct Term {
  const char *key, *english, *chinese;
  report::Kind kind;
};

constexpr Term terms[] = {
    {"action", "What to do", "处理方法", Text},
    {"advice", "Advice", "建议", Text},
    {"api", "API", "接口", Text},
    {"base", "Base", "基准", Text},
    {"base_bytes", "Base", "基准", Bytes},
    {"base_calls", "Base kernels", "基准算子数", Count},
    {"base_us", "Base", "基准", Microseconds},
    {"baseline_us", "Default", "默认耗时", Microseconds},
    {"basis", "Basis of the estimate", "估算依据", Text},
    {"best_us", "Tuned", "调优后耗时", Microseconds},
    {"bytes", "Size", "大小", Bytes},
    {"calls", "Calls", "调用次数", Count},
    {"cann_version", "CANN", "CANN 版本", Text},
    {"cause", "Cause", "原因", Text},
    {"change", "Change", "变化比例", Share},
    {"change_bytes", "Difference", "差值", Bytes},
    {"change_us", "Difference", "差值", Microseconds},
    {"check", "Check", "检查项", Text},
    {"code", "Edit or command", "修改或命令", Code},
    {"communication_us", "Communication, not overlapped", "未掩盖的通信",
     Microseconds},
    {"computing_us", "Computing", "计算", Microseconds},
    {"core", "Core", "计算单元", Text},
    {"cost_us", "Time a step, measured", "每步耗时（实测）", Microseconds},
    {"cpus", "CPUs", "CPU", Text},
    {"delivery", "Delivery", "生效方式", Text},
    {"detail", "Detail", "详情", Text},
    {"duration_us", "Duration", "耗时", Microseconds},
    {"file", "File", "文件", Text},
    {"finding", "Evidence", "证据", Text},
    {"fix", "Fix", "修改方法", Text},
    {"found", "Found", "当前值", Text},
    {"from", "From rank", "源 rank", Count},
    {"gb_per_s", "GB/s", "带宽（GB/s）", Number},
    {"host_us", "Host time", "Host 耗时", Microseconds},
    {"idle_us", "Device idle", "设备空闲", Microseconds},
    {"input_shapes", "Input shapes", "输入 shape", Text},
    {"input_types", "Input types", "输入类型", Text},
    {"kernel_count", "Kernels", "算子调用次数", Count},
    {"kernel_us", "Kernel time, summed", "算子总耗时", Microseconds},
    {"launch", "Launch loop", "启动脚本", Code},
    {"mean_us", "Mean", "平均耗时", Microseconds},
    {"measured_us", "Measured in the profile", "实测耗时", Microseconds},
    {"name", "Name", "名称", Text},
    {"net_saving_us", "Of which not counted elsewhere", "其中未重复计算的部分",
     Microseconds},
    {"new", "New", "对比对象", Text},
    {"new_bytes", "New", "对比对象", Bytes},
    {"new_calls", "New kernels", "对比对象算子数", Count},
    {"new_us", "New", "对比对象", Microseconds},
    {"numa_nodes", "NUMA nodes", "NUMA 节点", Text},
    {"operators", "Operators", "算子", Text},
    {"part", "Part", "类别", Text},
    {"priority", "Priority", "优先级", Text},
    {"rank", "Rank", "Rank", Count},
    {"rules_revision", "Rules' revision", "规则版本", Count},
    {"saving_us", "Estimated saving a step", "每步预计收益", Microseconds},
    {"share", "Share of the step, measured", "占单步比例（实测）", Share},
    {"source", "Source of the times", "耗时来源", Text},
    {"stack", "Called from", "调用栈", Text},
    {"start_us", "Start (us)", "开始时间（us）", Text},
    {"status", "Status", "状态", Text},
    {"step", "Step", "Step", Count},
    {"step_count", "Steps", "Step 数", Count},
    {"step_us", "Step time, measured", "单步耗时（实测）", Microseconds},
    {"time_share", "Share of kernel time", "占算子总耗时", Share},
    {"to", "To rank", "目的 rank", Count},
    {"total_saving_us",
     "Estimated saving a step, at most, overlaps counted once",
     "每步预计总收益上限（重叠部分只计一次）", Microseconds},
    {"total_us", "Total time", "总耗时", Microseconds},
    {"transit_us", "Moving data", "传输耗时", Microseconds},
    {"transport", "Link", "链路类型", Text},
    {"type", "Type", "算子类型", Text},
    {"waited_for_us", "Others waited for it", "其他 rank 等待它的时间",
     Microseconds},
    {"workers", "Loader workers", "数据加载进程数", Count},
};

} // namespace

report::Heading getHeading(Language say, StringRef key) {
  for (const Term &term : terms)
    if (key == term.key)
      return {term.key, say.isChinese ? term.chinese : term.english, term.kind};
  llvm::report_fatal_error("there is no heading for " + key);
}

report::Field makeField(Language say, StringRef key, Value value) {
  return {getHeading(say, key), std::move(value)};
}

Table makeTable(Language say, Keys columns, std::string key,
                std::string title) {
  Table table{std::move(key), std::move(title)};
  for (const char *column : columns)
    table.columns.push_back(getHeading(say, column));
  return table;
}

Page makePage(Language say, std::string title) {
  return {.title = std::move(title),
          .language = say("en", "zh-CN"),
          .notesTitle = say("Notes", "说明")};
}

std::string formatUs(double microseconds) {
  return report::formatValue(microseconds, Microseconds);
}

std::string formatShare(double share) {
  return report::formatValue(share, Share);
}

Value describeStack(const profile::Profile &profile, profile::StackId stack) {
  std::vector<StringRef> frames = profile.listFrames(stack);
  if (frames.empty())
    return {};
  auto own = llvm::find_if(frames, [](StringRef frame) {
    return !frame.starts_with("<") &&
           llvm::none_of(llvm::split(frame, '/'), [](StringRef folder) {
             return folder == "torch" || folder == "torch_npu";
           });
  });
  Value value = own == frames.end() ? frames.front() : *own;
  value.details = {frames.begin(), frames.end()};
  return value;
}

} // namespace aoe::advisor
