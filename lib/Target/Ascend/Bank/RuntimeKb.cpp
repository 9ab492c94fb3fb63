#include "aoe/Target/Ascend/RuntimeKb.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Math.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace aoe::npu {
namespace {

/// GE's codes. That of fp16 stands for bf16 too.
constexpr int64_t fp32Code = 0, fp16Code = 1, ndCode = 2;

enum class Width : uint8_t { Int64, Float, Int32, Flag };

/// A record's `info_dict`, in the order and the types in which CANN hashes it.
constexpr std::pair<Width, llvm::StringLiteral> keyLayout[] = {
    {Width::Int64, "m k n batch_a1 batch_a2 batch_a3 batch_a4 batch_b1 "
                   "batch_b2 batch_b3 batch_b4"},
    {Width::Float,
     "l1_fused_num aub_double_num bub_double_num fused_double_operand_num"},
    {Width::Int32, "a_dtype b_dtype out_dtype a_format b_format out_format"},
    {Width::Flag, "trans_a_flag trans_b_flag bias_flag reserved_bool "
                  "m_align_flag k_align_flag n_align_flag"},
    {Width::Int64, "reserved_params1 reserved_params2 reserved_params3 "
                   "reserved_params4 reserved_params5 reserved_params6"}};

/// Sorted by name, as CANN writes them. Fields that are left out are 0.
using Key = std::map<StringRef, int64_t>;

template <typename Action>
void forEachField(Action action) {
  for (auto [width, names] : keyLayout)
    for (StringRef name : llvm::split(names, ' '))
      action(width, name);
}

Key makeKey(const CubeProblem &problem) {
  Key key{{"m", roundUp(problem.m, cubeSide)},
          {"k", roundUp(problem.k, problem.getKAlignment())},
          {"n", roundUp(problem.n, cubeSide)},
          {"m_align_flag", problem.m % cubeSide == 0},
          {"k_align_flag", problem.k % problem.getKAlignment() == 0},
          {"n_align_flag", problem.n % cubeSide == 0},
          {"trans_a_flag", problem.transposeA},
          {"trans_b_flag", problem.transposeB},
          {"bias_flag", problem.hasBias}};
  forEachField([&](Width, StringRef name) {
    int64_t value =
        name.starts_with("batch_") || name.ends_with("ub_double_num");
    if (name.ends_with("_dtype"))
      value = problem.elementBytes == 4 ? fp32Code : fp16Code;
    key.try_emplace(name, name.ends_with("_format") ? ndCode : value);
  });
  return key;
}

uint32_t hash(const Key &key) {
  std::string packed;
  auto pack = [&](auto value) {
    packed.append(reinterpret_cast<const char *>(&value), sizeof(value));
  };
  forEachField([&](Width width, StringRef name) {
    int64_t value = key.at(name);
    switch (width) {
    case Width::Int64:
      return pack(value);
    case Width::Float:
      return pack(float(value));
    case Width::Int32:
      return pack(int32_t(value));
    case Width::Flag:
      return pack(value != 0);
    }
  });
  uint32_t state = 271828;
  auto mix = [&](uint32_t word) {
    state ^= word + 0x9e3779b9 + (state << 6) + (state >> 2);
  };
  uint32_t word = 0;
  for (size_t offset = 0; offset + 4 <= packed.size(); offset += 4) {
    word = llvm::support::endian::read32le(&packed[offset]);
    mix(word);
  }
  // CANN means to take the bytes left over at the end, but reads the start.
  for (size_t index = packed.size() % 4; index-- > 0;)
    word = word << 8 | uint8_t(packed[index]);
  mix(word);
  state ^= uint32_t(packed.size());
  return state ^ state >> 16;
}

std::string formatKey(const Key &key) {
  std::map<StringRef, std::string> members;
  forEachField([&](Width width, StringRef name) {
    int64_t value = key.at(name);
    members[name] = width == Width::Flag
                        ? fmt::format(R"("{}":{})", name, value != 0)
                        : fmt::format(R"("{}":{}{})", name, value,
                                      width == Width::Float ? ".0" : "");
  });
  return llvm::join(llvm::make_second_range(members), ",");
}

Expected<Key> parseKey(const json::Object &fields) {
  Key key;
  StringRef bad;
  forEachField([&](Width, StringRef name) {
    std::optional<int64_t> value = fields.getInteger(name);
    if (std::optional<bool> flag = fields.getBoolean(name))
      value = *flag;
    bool isSize = name.size() == 1;
    if (value ? *value < int64_t(isSize) || *value > INT32_MAX
              : isSize || fields.get(name))
      bad = name;
    key[name] = value.value_or(0);
  });
  if (!bad.empty())
    return makeError("'{}' in 'info_dict' is missing or out of range", bad);
  return key;
}

CubeProblem findShapeOf(const Key &key) {
  CubeProblem problem{.elementBytes = key.at("a_dtype") == fp32Code ? 4 : 2,
                      .transposeA = key.at("trans_a_flag") != 0,
                      .transposeB = key.at("trans_b_flag") != 0,
                      .hasBias = key.at("bias_flag") != 0};
  auto size = [&](const std::string &name, int64_t multiple) {
    int64_t stored = key.at(name);
    return stored -
           (stored % multiple == 0 && key.at(name + "_align_flag") == 0);
  };
  problem.m = size("m", cubeSide);
  problem.n = size("n", cubeSide);
  problem.k = size("k", problem.getKAlignment());
  problem.isBlocked =
      key.at("a_format") != ndCode || key.at("b_format") != ndCode;
  problem.isPlain = !problem.isBlocked && key.at("out_format") == ndCode &&
                    key.at("a_dtype") == key.at("out_dtype");
  return problem;
}

} // namespace

uint32_t getRuntimeKbId(const CubeProblem &problem) {
  return hash(makeKey(problem));
}

std::string formatRuntimeKbRecord(const CubeProblem &problem,
                                  const CubeTiling &tiling) {
  std::vector<std::string> knowledge;
  for (const auto &field : CubeTiling::fields())
    knowledge.push_back(
        fmt::format(R"("{}":{})", field.name.str(), tiling.*field.member));
  Key key = makeKey(problem);
  return fmt::format(
      R"({{"id":{},"info_dict":{{{}}},"knowledge":{{{}}},"op":"MatMulV3","version":0}})",
      hash(key), formatKey(key), fmt::join(knowledge, ","));
}

/// LLVM's parser recurses, and a record nests only a few levels deep.
static Expected<json::Value> parseLine(StringRef line) {
  constexpr size_t mostBrackets = 200;
  if (line.count('{') + line.count('[') > mostBrackets)
    return makeError("it has more than {} brackets", mostBrackets);
  return json::parse(line);
}

std::optional<int64_t> findRecordId(StringRef line) {
  std::optional<json::Value> value = llvm::expectedToOptional(parseLine(line));
  return value && value->getAsObject() ? value->getAsObject()->getInteger("id")
                                       : std::nullopt;
}

Expected<std::optional<RuntimeKbRecord>> parseRuntimeKbRecord(StringRef line) {
  Expected<json::Value> value = parseLine(line);
  if (!value)
    return inContext("it is not a JSON record", value.takeError());
  const json::Object *fields = value->getAsObject();
  if (!fields || !fields->getString("op") || !fields->getInteger("id"))
    return makeError("it is not a record: 'op' or 'id' is missing");
  if (fields->getString("op") != "MatMulV3")
    return std::nullopt;
  const json::Object *info = fields->getObject("info_dict");
  const json::Object *knowledge = fields->getObject("knowledge");
  if (!info || !knowledge)
    return makeError("'info_dict' or 'knowledge' is missing");
  AOE_TRY(Key key, parseKey(*info));
  RuntimeKbRecord record{
      findShapeOf(key), {}, *fields->getInteger("id"), hash(key)};
  for (const auto &field : CubeTiling::fields()) {
    std::optional<int64_t> number = knowledge->getInteger(field.name);
    if (!number)
      return makeError("'{}' in 'knowledge' is missing or no integer",
                       field.name);
    record.tiling.*field.member = *number;
  }
  return record;
}

std::string getRuntimeKbName(const Chip &chip) {
  return fmt::format("{}_{}_AiCore_MatMulV3_runtime_kb.json", chip.name,
                     chip.cubeCores);
}

StringRef getChipOfFileName(StringRef name) {
  static const llvm::Regex pattern("^([A-Za-z0-9_-]+)_[0-9]+_[A-Za-z]+Core_[A-"
                                   "Za-z0-9_]+_runtime_kb\\.json$");
  llvm::SmallVector<StringRef> parts;
  return pattern.match(name, &parts) ? parts[1] : "";
}

std::string getRuntimeKbPath(StringRef folder, StringRef name) {
  return joinPath(
      folder, fmt::format("{}/unified_bank/{}", getChipOfFileName(name), name));
}

} // namespace aoe::npu
