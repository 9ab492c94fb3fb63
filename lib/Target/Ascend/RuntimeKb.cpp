#include "aoe/Target/Ascend/RuntimeKb.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace aoe::npu {
namespace {

/// A record's `info_dict`, both as CANN hashes it and as it is written.
class Key {
public:
  explicit Key(const CubeProblem &problem) {
    int64_t m = roundUp(problem.m, cubeSide);
    int64_t k = roundUp(problem.k, problem.getKAlignment());
    int64_t n = roundUp(problem.n, cubeSide);
    add("m", m);
    add("k", k);
    add("n", n);
    for (char operand : {'a', 'b'})
      for (int axis = 1; axis <= 4; ++axis)
        add(fmt::format("batch_{}{}", operand, axis), int64_t{1});
    add("l1_fused_num", 0.0F);
    add("aub_double_num", 1.0F);
    add("bub_double_num", 1.0F);
    add("fused_double_operand_num", 0.0F);
    // GE's codes: 0 is fp32, 1 is fp16 and stands for bf16 too, and 2 is ND.
    for (const char *name : {"a_dtype", "b_dtype", "out_dtype"})
      add(name, int32_t{problem.elementBytes == 4 ? 0 : 1});
    for (const char *name : {"a_format", "b_format", "out_format"})
      add(name, int32_t{2});
    add("trans_a_flag", problem.transposeA);
    add("trans_b_flag", problem.transposeB);
    add("bias_flag", problem.hasBias);
    add("reserved_bool", false);
    add("m_align_flag", m == problem.m);
    add("k_align_flag", k == problem.k);
    add("n_align_flag", n == problem.n);
    for (int index = 1; index <= 6; ++index)
      add(fmt::format("reserved_params{}", index), uint64_t{0});
  }

  uint32_t hash() const {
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

  std::string toJson() const {
    return fmt::format("{{{}}}", fmt::join(members, ","));
  }

private:
  template <typename Value>
  void add(const std::string &name, Value value) {
    packed.append(reinterpret_cast<const char *>(&value), sizeof(value));
    if constexpr (std::is_floating_point_v<Value>)
      members.insert(fmt::format(R"("{}":{:.1f})", name, value));
    else
      members.insert(fmt::format(R"("{}":{})", name, value));
  }

  std::string packed;
  /// Sorted by name, as CANN writes them.
  std::set<std::string> members;
};

std::optional<json::Object> parseRecord(StringRef line) {
  std::optional<json::Value> value =
      llvm::expectedToOptional(json::parse(line));
  if (!value || !value->getAsObject())
    return std::nullopt;
  return std::move(*value->getAsObject());
}

Expected<std::vector<bool>> mergeUnlocked(StringRef path,
                                          llvm::ArrayRef<std::string> records) {
  std::string contents;
  if (llvm::sys::fs::exists(path)) {
    AOE_TRY(auto file, readFile(path));
    contents = file->getBuffer();
  }
  std::map<int64_t, json::Value> knowledgeById;
  for (StringRef line : llvm::split(dropByteOrderMark(contents), '\n')) {
    if (line.trim().empty())
      continue;
    std::optional<json::Object> record = parseRecord(line);
    if (!record)
      return makeError("'{}' has a line that is not a JSON record, so it is "
                       "left as it is: {}",
                       path, toPrintable(line.take_front(60)));
    knowledgeById.try_emplace(record->getInteger("id").value_or(-1),
                              (*record)["knowledge"]);
  }

  size_t oldSize = contents.size();
  std::vector<bool> isHeld;
  for (const std::string &line : records) {
    json::Object record = parseRecord(line).value_or(json::Object());
    auto [entry, isNew] = knowledgeById.try_emplace(
        record.getInteger("id").value_or(-1), record["knowledge"]);
    isHeld.push_back(entry->second == record["knowledge"]);
    if (isNew)
      contents += (contents.empty() || contents.ends_with('\n') ? "" : "\n") +
                  line + "\n";
  }
  if (contents.size() != oldSize) {
    using enum llvm::sys::fs::perms;
    llvm::ErrorOr<llvm::sys::fs::perms> existing =
        llvm::sys::fs::getPermissions(path);
    AOE_CHECK(writeFile(path, contents,
                        existing ? *existing
                                 : owner_read | owner_write | group_read));
  }
  return isHeld;
}

} // namespace

uint32_t getRuntimeKbId(const CubeProblem &problem) {
  return Key(problem).hash();
}

std::string formatRuntimeKbRecord(const CubeProblem &problem,
                                  const CubeTiling &tiling) {
  std::vector<std::string> knowledge;
  for (const auto &field : CubeTiling::fields())
    knowledge.push_back(
        fmt::format(R"("{}":{})", field.name.str(), tiling.*field.member));
  Key key(problem);
  return fmt::format(
      R"({{"id":{},"info_dict":{},"knowledge":{{{}}},"op":"MatMulV3","version":0}})",
      key.hash(), key.toJson(), fmt::join(knowledge, ","));
}

std::string getRuntimeKbPath(const Chip &chip, StringRef bankFolder) {
  return joinPath(
      bankFolder,
      fmt::format("{0}/unified_bank/{0}_{1}_AiCore_MatMulV3_runtime_kb.json",
                  chip.name, chip.cubeCores));
}

Expected<std::vector<bool>>
mergeIntoRuntimeKb(StringRef path, llvm::ArrayRef<std::string> records) {
  StringRef folder = llvm::sys::path::parent_path(path);
  AOE_CHECK(createFolder(folder));
  std::vector<bool> isHeld;
  AOE_CHECK(withFolderLocked(folder, [&]() -> Error {
    return mergeUnlocked(path, records).moveInto(isHeld);
  }));
  return isHeld;
}

} // namespace aoe::npu
