#include "Rules.h"

#include "aoe/Support/Rank.h"

namespace aoe::advisor {

/// More rows of evidence would not be read.
constexpr size_t mostRows = 200;

static Version chooseVersion(std::optional<Version> given, StringRef recorded,
                             StringRef usual) {
  return given.value_or(llvm::expectedToOptional(Version::parse(recorded))
                            .value_or(llvm::cantFail(Version::parse(usual))));
}

/// Without `info.json`, the most blocks that a kernel ran at once.
static profile::ChipEvidence findChip(const profile::Profile &profile) {
  constexpr int64_t mostCores = 64;
  profile::ChipEvidence chip =
      profile.statedChip.cubeCores > 0     ? profile.statedChip
      : profile.observedChip.megahertz > 0 ? profile.observedChip
                                           : profile::ChipEvidence();
  if (chip.cubeCores + chip.vectorCores == 0)
    for (const Operator &op : profile.operators)
      if (op.blocks <= mostCores &&
          (op.unit == Unit::Cube || op.unit == Unit::Vector)) {
        int64_t &cores =
            op.unit == Unit::Cube ? chip.cubeCores : chip.vectorCores;
        cores = std::max(cores, op.blocks);
      }
  return chip;
}

static bool showsEagerMode(const profile::Profile &profile) {
  for (size_t id = 0; id < profile.names.size(); ++id)
    if (StringRef name = profile.names[id];
        name.starts_with("aten::") || name.starts_with("aclnn") ||
        name.starts_with("aclopCompileAndExecute"))
      return true;
  return false;
}

Context::Context(const profile::Profile &profile, const Analysis &analysis,
                 const RuleBook &rules)
    : profile(profile), analysis(analysis), rules(rules),
      say(analysis.language), timeline(profile),
      cann(chooseVersion(analysis.cann, profile.cannVersion, "7.0.RC1")),
      torch(chooseVersion(analysis.torch, profile.torchVersion, "1.11.0")),
      chip(findChip(profile)), isEager(showsEagerMode(profile)) {
  auto table = profile.files.paths.find(profile::FileKind::KernelTable);
  isEager |= !analysis.isInference && table != profile.files.paths.end() &&
             StringRef(table->second).contains("kernel_details");
}

std::string Context::describeTime(double time) const {
  return say("{} a step ({})", "每步 {}（{}）",
             formatUs(timeline.toStepUs(time)),
             formatShare(std::min(1.0, timeline.toShare(time))));
}

void Context::saveKernel(Advice &advice, const Kernel &kernel,
                         double share) const {
  Stretch whole{kernel.start, kernel.getEnd(), std::min(share, 1.0)};
  if (!(share > 0))
    return;
  if (profile.getOperator(kernel).unit != Unit::AiCpu)
    return advice.savings.push_back(whole);
  // What runs beside the AI Cores delays nothing.
  Stretches hidden;
  intersect(timeline.onAiCore, whole, &hidden);
  llvm::append_range(advice.savings, subtract(whole, hidden));
}

int64_t Context::judgeKernels(
    Advice &advice,
    llvm::function_ref<std::optional<Verdict>(const Kernel &, const Operator &)>
        judge) const {
  struct Row : Tally {
    const Operator *op = nullptr;
    StackId stack = 0;
    std::string detail;
  };
  std::map<std::tuple<StringRef, StringRef, StringRef, StringRef, StackId>, Row>
      alike;
  std::map<StringRef, double> timeOfType;
  int64_t calls = 0;
  for (const Kernel &kernel : profile.kernels) {
    const Operator &op = profile.getOperator(kernel);
    std::optional<Verdict> verdict = judge(kernel, op);
    if (!verdict)
      continue;
    StackId stack = profile.findStack(kernel);
    Row &row = alike[{op.type, op.inputs.shapes, op.inputs.types,
                      op.outputs.formats, stack}];
    if (!row.op)
      row = {{}, &op, stack, std::move(verdict->detail)};
    row.add(double(kernel.duration));
    timeOfType[op.type] += double(kernel.duration);
    advice.cost += double(kernel.duration);
    saveKernel(advice, kernel, verdict->savedShare);
    ++calls;
  }
  auto rows = llvm::to_vector_of<Row, 0>(llvm::make_second_range(alike));
  rankBy(rows, [&](const Row &row) {
    return std::tuple(timeOfType[row.op->type], row.op->type, row.time);
  });
  advice.evidence =
      makeTable(say, {"type", "name", "calls", "total_us", "detail",
                      "input_shapes", "input_types", "stack"});
  for (const Row &row : llvm::ArrayRef(rows).take_front(mostRows))
    advice.evidence.rows.push_back(
        {row.op->type, row.op->name, row.calls, row.time / 1e3, row.detail,
         row.op->inputs.shapes.rtrim(';'),
         row.op->inputs.types.split(";DT_UNDEFINED").first,
         describeStack(profile, row.stack)});
  return calls;
}

double Context::saveIdle(Advice &advice, Stretch part) const {
  double idle = intersect(timeline.idle, part);
  part.weight = std::min(part.weight, 1.0);
  if (idle > 0 && part.weight > 0)
    advice.idleSavings.push_back(part);
  return idle;
}

void Context::saveSpread(Advice &advice, StretchesRef place,
                         double time) const {
  if (double whole = sumTime(place); whole > 0)
    intersect(place, {INT64_MIN, INT64_MAX, time / whole}, &advice.savings);
}

void Context::forEachSpan(
    profile::Spans profile::Thread::*list,
    llvm::function_ref<bool(StringRef)> accepts,
    llvm::function_ref<void(uint32_t, const Span &)> visit) const {
  std::vector<std::optional<bool>> answers(profile.names.size());
  for (auto [index, thread] : llvm::enumerate(profile.threads))
    for (const Span &span : thread.*list) {
      std::optional<bool> &answer = answers[span.name];
      if (!answer)
        answer = accepts(nameOf(span));
      if (*answer)
        visit(uint32_t(index), span);
    }
}

void HostEvidence::add(StringRef name, StackId stack, double hostTime,
                       double idleTime) {
  Entry &entry = entries[{name, stack}];
  entry.add(hostTime);
  entry.idle += idleTime;
  total.add(hostTime);
  idle += idleTime;
}

Table HostEvidence::tabulate(const Context &context) const {
  std::vector<std::pair<std::pair<StringRef, StackId>, Entry>> rows(
      entries.begin(), entries.end());
  rankBy(rows, [](const auto &row) {
    return std::pair(row.second.idle, row.second.time);
  });
  Table table =
      makeTable(context.say, {"name", "calls", "host_us", "idle_us", "stack"});
  for (const auto &[key, entry] : llvm::ArrayRef(rows).take_front(mostRows))
    table.rows.push_back({key.first, entry.calls, unlessZero(entry.time / 1e3),
                          entry.idle / 1e3,
                          describeStack(context.profile, key.second)});
  return table;
}

llvm::SmallVector<Extents, 4> splitShapes(StringRef cell) {
  llvm::SmallVector<Extents, 4> shapes;
  for (StringRef tensor : llvm::split(cell, ';')) {
    Extents &shape = shapes.emplace_back();
    for (StringRef text : llvm::split(tensor.trim("\" "), ',')) {
      uint32_t size = 0;
      if (text.trim().getAsInteger(10, size)) {
        shape.clear();
        break;
      }
      shape.push_back(size);
    }
  }
  return shapes;
}

StringRef getBareName(StringRef cell) {
  StringRef name = cell.split(';').first.trim();
  if (!name.consume_front_insensitive("DT_"))
    name.consume_front_insensitive("FORMAT_");
  return name;
}

bool isProduct(const Operator &op) {
  return op.type.contains_insensitive("MatMul") ||
         op.type.starts_with_insensitive("Gemm") ||
         op.type == "FullyConnection";
}

bool isAttention(const Operator &op) {
  return op.type.contains_insensitive("Attention");
}

bool usesCube(const Operator &op) {
  return isProduct(op) || isAttention(op) || op.type.contains("Conv2D") ||
         op.type.contains("Conv3D") || op.type.contains("onvolution");
}

} // namespace aoe::advisor
