// Chips as .ini files: CANN's sections for the hardware, and ours, whose names
// start with "aoe.", for the constants.

#include "aoe/Target/Ascend/Chip.h"

#include "aoe/Support/TextFile.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using llvm::StringRef;

namespace aoe::npu {
namespace {

struct Setting {
  std::string section;
  StringRef key, value;
  int64_t line;
};

struct HardwareField {
  llvm::StringLiteral section, key;
  int64_t Chip::*member;
  int64_t least, most;
};

constexpr int64_t mebibyte = 1 << 20;
constexpr HardwareField hardwareFields[] = {
    {"SoCInfo", "ai_core_cnt", &Chip::cubeCores, 1, 1024},
    {"SoCInfo", "vector_core_cnt", &Chip::vectorCores, 0, 2048},
    {"SoCInfo", "l2_size", &Chip::l2Bytes, 1, mebibyte << 16},
    {"AICoreSpec", "cube_freq", &Chip::megahertz, 1, 100000},
    {"AICoreSpec", "l0_a_size", &Chip::l0aBytes, 16 << 10, 16 * mebibyte},
    {"AICoreSpec", "l0_b_size", &Chip::l0bBytes, 16 << 10, 16 * mebibyte},
    {"AICoreSpec", "l0_c_size", &Chip::l0cBytes, 16 << 10, 16 * mebibyte},
    {"AICoreSpec", "l1_size", &Chip::l1Bytes, 64 << 10, 64 * mebibyte},
    {"AICoreSpec", "ub_size", &Chip::ubBytes, 16 << 10, 64 * mebibyte},
    {"AICoreMemoryRates", "ddr_rate", &Chip::memoryRate, 1, 65536},
    {"AICoreMemoryRates", "l2_read_rate", &Chip::l2ReadRate, 1, 65536},
    {"AICoreMemoryRates", "l2_write_rate", &Chip::l2WriteRate, 1, 65536},
    {"AICoreMemoryRates", "l1_to_l0_a_rate", &Chip::l1ToL0aRate, 1, 65536},
    {"AICoreMemoryRates", "l1_to_l0_b_rate", &Chip::l1ToL0bRate, 1, 65536}};

Expected<std::vector<Setting>> parseSettings(StringRef text) {
  std::vector<Setting> settings;
  std::string section;
  int64_t number = 0;
  for (StringRef line : llvm::split(text, text.contains('\n') ? '\n' : '\r')) {
    ++number;
    line = line.take_until([](char c) { return c == '#' || c == ';'; }).trim();
    if (line.empty())
      continue;
    if (line.starts_with("[") && line.ends_with("]")) {
      section = line.drop_front().drop_back().trim().lower();
      continue;
    }
    if (!line.contains('=') || section.empty())
      return makeError("line {} is neither a [section] nor a key=value in one",
                       number);
    auto [key, value] = line.split('=');
    settings.push_back({section, key.trim(), value.trim(), number});
  }
  return settings;
}

const Setting *find(llvm::ArrayRef<Setting> settings, StringRef section,
                    StringRef key) {
  for (const Setting &setting : llvm::reverse(settings))
    if (section.equals_insensitive(setting.section) &&
        key.equals_insensitive(setting.key))
      return &setting;
  return nullptr;
}

std::string nameSection(const Chip &chip, bool isForFamily) {
  if (!isForFamily)
    return "aoe." + chip.name;
  return chip.is910B ? "aoe.separate-cores" : "aoe.coupled-cores";
}

/// Returns whether the section has any.
Expected<bool> applySection(llvm::ArrayRef<Setting> settings, Chip &chip,
                            bool isForFamily) {
  std::string section = StringRef(nameSection(chip, isForFamily)).lower();
  std::vector<NamedConstant> constants = listConstants(chip.constants);
  bool hasAny = false;
  for (const Setting &setting : settings) {
    if (setting.section != section)
      continue;
    auto constant = llvm::find_if(constants, [&](const NamedConstant &known) {
      return setting.key.equals_insensitive(known.name);
    });
    if (constant == constants.end())
      return makeError("line {}: there is no constant '{}'", setting.line,
                       setting.key);
    double value = 0;
    if (setting.value.getAsDouble(value) || !(value >= 1e-6 && value <= 1e6))
      return makeError(
          "line {}: '{}' must be a number from 1e-6 to 1e6, but is '{}'",
          setting.line, setting.key, setting.value);
    *constant->value = value;
    hasAny = true;
  }
  return hasAny;
}

Error applyHardware(llvm::ArrayRef<Setting> settings, Chip &chip,
                    bool isKnown) {
  for (const HardwareField &field : hardwareFields) {
    const Setting *setting = find(settings, field.section, field.key);
    bool isEssential = field.member == &Chip::cubeCores ||
                       field.member == &Chip::megahertz ||
                       field.member == &Chip::l2Bytes;
    if (!setting && !isKnown && isEssential)
      return makeError(
          "'{}' is not a chip that we know, so [{}] must give '{}'", chip.name,
          field.section, field.key);
    int64_t &value = chip.*field.member;
    if (setting && (setting->value.getAsInteger(10, value) ||
                    value < field.least || value > field.most))
      return makeError(
          "line {}: '{}' must be a whole number from {} to {}, but is '{}'",
          setting->line, field.key, field.least, field.most, setting->value);
  }
  // The 310P's few separate vector cores run other kernels.
  if (!chip.is910B || chip.vectorCores == 0)
    chip.vectorCores = chip.cubeCores;
  return Error::success();
}

} // namespace

Error applyConstants(StringRef text, Chip &chip) {
  AOE_TRY(std::vector<Setting> settings, parseSettings(text));
  AOE_CHECK(applySection(settings, chip, /*isForFamily=*/true).takeError());
  AOE_TRY(bool hasOwn, applySection(settings, chip, /*isForFamily=*/false));
  chip.isCalibrated |= hasOwn;
  return Error::success();
}

Expected<Chip> parseChipFile(StringRef text, const Chip *fallback) {
  AOE_TRY(std::vector<Setting> settings, parseSettings(text));
  const Setting *name = find(settings, "version", "SoC_version");
  bool hasConstants = llvm::any_of(settings, [](const Setting &setting) {
    return setting.section.starts_with("aoe.");
  });
  if (!name &&
      !(fallback && (hasConstants || find(settings, "SoCInfo", "ai_core_cnt"))))
    return makeError("it names no chip: [version] has no 'SoC_version'");
  // The name becomes part of a path.
  if (name && (name->value.empty() || !llvm::all_of(name->value, [](char c) {
                 return llvm::isAlnum(c) || c == '_' || c == '-';
               })))
    return makeError("line {}: '{}' is not a chip's name", name->line,
                     name->value);

  const Chip *known = name ? findChip(name->value) : fallback;
  const Setting *combine = find(settings, "SoCInfo", "cube_vector_combine");
  bool isSplit = combine && combine->value.equals_insensitive("split");
  Chip chip =
      known ? *known : *findChip(isSplit ? "Ascend910_9382" : "Ascend310P3");
  if (!known) {
    chip.name = name->value;
    chip.isCalibrated = false;
  }
  AOE_CHECK(applyHardware(settings, chip, known));
  AOE_CHECK(applyConstants(text, chip));
  return chip;
}

Expected<Chip> resolveChip(StringRef name, StringRef file,
                           bool isNameAutomatic) {
  // CANN's tools give this name to the whole family, but it is also one old
  // chip's.
  const Chip *known =
      name.equals_insensitive("910B") ? nullptr : findChip(name);
  if (file.empty() && known)
    return *known;
  if (file.empty())
    return makeError(
        "unknown chip '{}'; choose from {}, or describe it with soc-config",
        name,
        fmt::join(llvm::map_to_vector(
                      getChips(), [](const Chip &chip) { return chip.name; }),
                  ", "));
  AOE_TRY(std::string text, readTextFile(file));
  Expected<Chip> chip = parseChipFile(text, known);
  if (!chip)
    return inContext(fmt::format("'{}'", file), chip.takeError());
  if (!isNameAutomatic &&
      !StringRef(chip->name).equals_insensitive(known ? known->name : name))
    return makeError("'{}' describes {}, not {}", file, chip->name, name);
  return chip;
}

std::string formatHardware(const Chip &chip) {
  StringRef section = "SoCInfo";
  std::string text =
      fmt::format("[version]\nSoC_version={}\n\n[{}]\ncube_vector_combine={}\n",
                  chip.name, section, chip.is910B ? "split" : "fuse");
  for (const HardwareField &field : hardwareFields) {
    if (std::exchange(section, field.section) != field.section)
      text += fmt::format("\n[{}]\n", section);
    text += fmt::format("{}={}\n", field.key, chip.*field.member);
  }
  return text;
}

std::string formatConstants(const Chip &chip, bool isForFamily) {
  std::string text = fmt::format("[{}]\n", nameSection(chip, isForFamily));
  Constants values = chip.constants;
  for (const NamedConstant &constant : listConstants(values))
    if (isForFamily || constant.scope == NamedConstant::Scope::Chip ||
        constant.scope == NamedConstant::Scope::Clock)
      text +=
          fmt::format("{:<36} # {}\n",
                      fmt::format("{}={:.4g}", constant.name, *constant.value),
                      constant.meaning);
  return text;
}

} // namespace aoe::npu
