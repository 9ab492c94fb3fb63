#include "Lite/Config.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace aoe::commands {

/// After a space, a semicolon starts a comment unless a shape or a gear
/// follows.
static StringRef dropSemicolonComment(StringRef line) {
  static const llvm::Regex sizes("^ *([^ ]+ *: *)?[][0-9,~ -]*'?$");
  for (size_t at = line.find(" ;"); at != StringRef::npos;
       at = line.find(" ;", at + 1))
    if (!sizes.match(line.substr(at + 2).split(';').first))
      return line.take_front(at);
  return line;
}

/// A comment after a value needs a space before it, since a path may have "#".
static std::string cleanLiteLine(StringRef line) {
  line = line.trim();
  if (line.starts_with("#") || line.starts_with(";"))
    return "";
  std::string text =
      line.take_front(std::min(line.find(" #"), line.find("\t#"))).str();
  // A Chinese keyboard types the wide forms.
  for (auto [typed, meant] : {std::pair<StringRef, StringRef>("\"", ""),
                              {"\u201c", ""},
                              {"\u201d", ""},
                              {"\t", " "},
                              {"\u00a0", " "},
                              {"\u3000", " "},
                              {"\uff0c", ","},
                              {"\uff1a", ":"},
                              {"\uff1b", ";"},
                              {"\uff1d", "="}})
    text = llvm::join(llvm::split(text, typed), meant);
  return dropSemicolonComment(text).trim().str();
}

Expected<LiteConfig> LiteConfig::parse(StringRef text) {
  constexpr size_t maxBytes = 1 << 20;
  if (text.size() > maxBytes)
    return makeError("lite:too-large");
  LiteConfig config;
  std::string section;
  int64_t number = 0;
  for (StringRef raw : llvm::split(text, text.contains('\n') ? '\n' : '\r')) {
    ++number;
    std::string cleaned = cleanLiteLine(raw);
    StringRef line = cleaned;
    if (line.empty())
      continue;
    if (line.starts_with("[") && line.ends_with("]")) {
      section = line.drop_front().drop_back().trim().lower();
      continue;
    }
    StringRef key = line.split('=').first.trim();
    StringRef value = line.split('=').second.trim();
    if (line.count('=') != 1 || key.empty())
      return makeError("lite:bad-line", number, line.take_front(80));
    if (section.empty())
      return makeError("lite:no-section", number, key);
    if (value.size() > 1 && value.starts_with("'") && value.ends_with("'"))
      value = value.drop_front().drop_back();
    // The other sections have GE's keys, which have capital letters.
    bool isLower =
        section == "ascend_context" || section == "acl_option_cfg_param";
    if (!value.empty())
      config.sections[section][isLower ? key.lower() : key.str()] = value;
  }
  return config;
}

std::string LiteConfig::take(StringRef section, StringRef key) {
  Section &keys = sections[section.str()];
  auto entry = llvm::find_if(keys, [&](const auto &pair) {
    return key.equals_insensitive(pair.first);
  });
  return entry == keys.end() ? "" : keys.extract(entry).mapped();
}

std::string LiteConfig::print() const {
  std::string text;
  for (const auto &[name, section] : sections) {
    if (!section.empty())
      text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", name);
    for (const auto &[key, value] : section)
      text += fmt::format("{}={}\n", key, value);
  }
  return text;
}

namespace {

using LiteGears = std::vector<std::string>;
constexpr size_t mostLiteGears = 100;

/// The gears of one bracket, such as "1~2,8".
Expected<LiteGears> expandLiteRanges(StringRef bracket) {
  LiteGears gears{""};
  for (StringRef range : llvm::split(bracket, ',')) {
    auto [first, last] = range.split('~');
    int32_t least = 0, most = 0;
    if (first.getAsInteger(10, least) ||
        (range.contains('~') ? last : first).getAsInteger(10, most) ||
        least < 1 || most < least)
      return makeError("lite:bad-size", range);
    if (gears.size() * (most - least + 1) > mostLiteGears)
      return makeError("lite:many-gears", mostLiteGears);
    LiteGears longer;
    for (const std::string &gear : gears)
      for (int64_t size = least; size <= most; ++size)
        longer.push_back(gear + (gear.empty() ? "" : ",") +
                         std::to_string(size));
    gears = std::move(longer);
  }
  return gears;
}

/// The gears of one input, such as "[1~4],[8]".
Expected<LiteGears> readLiteGears(StringRef text, size_t openAxes) {
  StringRef inner = text;
  if (!inner.consume_front("[") || !inner.consume_back("]"))
    return makeError("lite:bad-gears", text, openAxes);
  LiteGears gears;
  for (StringRef bracket : llvm::split(inner, "],[")) {
    if (bracket.count(',') + 1 != openAxes)
      return makeError("lite:bad-gears", text, openAxes);
    AOE_TRY(LiteGears more, expandLiteRanges(bracket));
    llvm::append_range(gears, more);
    if (gears.size() > mostLiteGears)
      return makeError("lite:many-gears", mostLiteGears);
  }
  return gears;
}

/// Ranges may overlap, but CANN refuses a repeated gear.
std::string joinDistinctGears(const LiteGears &gears, StringRef separator) {
  return llvm::join(llvm::SetVector<StringRef>(gears.begin(), gears.end()),
                    separator);
}

/// `shapes` are those of the dynamic inputs, and `lists` are their gears.
Expected<FlagValues> combineLiteGears(llvm::ArrayRef<std::string> shapes,
                                      llvm::ArrayRef<LiteGears> lists) {
  auto isBatch = [](StringRef shape) {
    return shape.starts_with("-1") && shape.count("-1") == 1;
  };
  auto isImage = [](StringRef shape) {
    return !shape.starts_with("-1") && shape.count(',') == 3 &&
           shape.count("-1") == 2 && shape.contains("-1,-1");
  };
  if (llvm::all_equal(lists) && llvm::all_of(shapes, isBatch))
    return FlagValues{
        {"dynamic_batch_size", joinDistinctGears(lists.front(), ",")}};
  if (llvm::all_equal(lists) && llvm::all_of(shapes, isImage))
    return FlagValues{
        {"dynamic_image_size", joinDistinctGears(lists.front(), ";")}};
  LiteGears gears = lists.front();
  for (const LiteGears &list : lists.drop_front()) {
    if (list.size() != gears.size())
      return makeError("lite:unequal-gears", gears.size(), list.size());
    for (auto [gear, sizes] : llvm::zip(gears, list))
      gear += "," + sizes;
  }
  return FlagValues{{"dynamic_dims", joinDistinctGears(gears, ";")}};
}

std::string dropLetters(StringRef text, StringRef letters) {
  std::string kept = text.str();
  std::erase_if(kept, [&](char letter) { return letters.contains(letter); });
  return kept;
}

} // namespace

Expected<FlagValues> translateLiteShapes(StringRef inputShape,
                                         StringRef dynamicDims) {
  llvm::SmallVector<StringRef> inputs, texts;
  inputShape.split(inputs, ';', -1, /*KeepEmpty=*/false);
  std::vector<std::string> entries, openShapes;
  for (StringRef input : inputs) {
    auto [name, sizes] = input.rsplit(':');
    std::string shape = dropLetters(sizes, "[] \t");
    if (shape.empty())
      return makeError("lite:bad-shape", input);
    entries.push_back(fmt::format("{}:{}", name.trim(), shape));
    if (StringRef(shape).contains("-1"))
      openShapes.push_back(shape);
  }
  std::string dims = dropLetters(dynamicDims, " \t");
  llvm::SplitString(dims, texts, ";");
  llvm::erase(texts, "[]");
  FlagValues flags;
  if (!texts.empty()) {
    if (texts.size() == 1 && !openShapes.empty())
      texts.assign(openShapes.size(), StringRef(texts.front()));
    if (texts.size() != openShapes.size())
      return makeError("lite:gear-lists", texts.size(), openShapes.size());
    std::vector<LiteGears> lists;
    for (auto [text, shape] : llvm::zip(texts, openShapes)) {
      AOE_TRY(lists.emplace_back(),
              readLiteGears(text, StringRef(shape).count("-1")));
    }
    AOE_TRY(flags, combineLiteGears(openShapes, lists));
  }
  if (!entries.empty())
    flags["input_shape"] = llvm::join(entries, ";");
  return flags;
}

} // namespace aoe::commands
