#include "aoe/Commands/Common/FlagParser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/OptionStrCmp.h"

using llvm::ArrayRef;
using llvm::StringRef;
using llvm::opt::Option;

namespace aoe::commands {

/// The one spelling that the table holds: two dashes, and then underscores.
static std::string normalize(StringRef spelling) {
  std::string name = spelling.ltrim('-').str();
  llvm::replace(name, '-', '_');
  return "--" + name;
}

namespace {

/// The flags as an OptTable. Each name is there as "--name" and as "--name=".
class FlagTable {
public:
  explicit FlagTable(ArrayRef<FlagSyntax> flags) {
    for (auto [index, flag] : llvm::enumerate(flags))
      for (StringRef name : llvm::split(flag.names, ' ')) {
        entries.push_back(
            {normalize(name), index,
             flag.isSwitch() ? Option::FlagClass : Option::SeparateClass});
        entries.push_back({normalize(name) + "=", index, Option::JoinedClass});
      }
    llvm::sort(entries, [](const Entry &left, const Entry &right) {
      return llvm::StrCmpOptionName(left.name, right.name) < 0;
    });
    prefixes = {0, 1, addString("--")};
    addOption("", Option::InputClass);
    addOption("", Option::UnknownClass);
    for (const Entry &entry : entries)
      addOption(entry.name, entry.kind);
    table.emplace(strings, prefixes, options);
  }

  /// Reads the flag at `index`, and moves `index` past it and its value.
  Argument readFlag(llvm::opt::InputArgList &words, unsigned &index) const {
    StringRef word = words.getArgString(index);
    Argument argument{Argument::Kind::Flag, word.split('=').first};
    std::string name = normalize(argument.spelling);
    words.replaceArgString(index, name + word.substr(argument.spelling.size()));
    std::unique_ptr<llvm::opt::Arg> parsed = table->ParseOneArg(words, index);
    if (!parsed) {
      // The flag needs a value, but the command line has ended.
      argument.flagIndex = findFlag(name);
    } else if (parsed->getOption().getKind() == Option::UnknownClass) {
      argument.kind = Argument::Kind::UnknownFlag;
    } else {
      argument.flagIndex = findFlag(parsed->getSpelling());
      if (parsed->getNumValues() > 0)
        argument.value = parsed->getValue();
      argument.isValueSeparate =
          parsed->getOption().getKind() == Option::SeparateClass;
    }
    return argument;
  }

  /// The flag that the user has probably misspelled.
  std::optional<size_t> findNearest(StringRef spelling) const {
    std::string name = normalize(spelling.lower()), nearest;
    if (table->findNearest(name, nearest) > spelling.ltrim('-').size() / 3)
      return std::nullopt;
    return findFlag(nearest);
  }

private:
  struct Entry {
    std::string name;
    size_t flagIndex;
    Option::OptionClass kind;
  };

  struct Table : llvm::opt::GenericOptTable {
    Table(const llvm::StringTable &strings,
          ArrayRef<llvm::StringTable::Offset> prefixes, ArrayRef<Info> options)
        : GenericOptTable(strings, prefixes, options) {}
  };

  size_t findFlag(StringRef name) const {
    return std::ranges::find(entries, name.str(), &Entry::name)->flagIndex;
  }

  unsigned addString(StringRef text) {
    if (usedBytes + text.size() >= sizeof(stringBytes))
      llvm::report_fatal_error("the names of the flags overflow their table");
    llvm::copy(text, stringBytes + usedBytes);
    return std::exchange(usedBytes, usedBytes + text.size() + 1);
  }

  void addOption(StringRef name, Option::OptionClass kind) {
    options.push_back({.PrefixesOffset = name.empty() ? 0U : 1U,
                       .PrefixedNameOffset = addString(name),
                       .ID = unsigned(options.size() + 1),
                       .Kind = uint8_t(kind),
                       .Visibility = llvm::opt::DefaultVis});
  }

  std::vector<Entry> entries;
  /// A StringTable needs an array of a fixed size, with "" at its start.
  char stringBytes[1 << 14] = {};
  unsigned usedBytes = 1;
  llvm::StringTable strings{stringBytes};
  /// Two lists, each with its length first: no prefix, and "--" alone.
  std::vector<llvm::StringTable::Offset> prefixes;
  std::vector<llvm::opt::OptTable::Info> options;
  std::optional<Table> table;
};

} // namespace

llvm::SmallVector<StringRef> FlagSyntax::listChoices() const {
  if (!value.contains('|'))
    return {};
  return llvm::to_vector(llvm::split(value, '|'));
}

std::optional<StringRef> FlagSyntax::findChoice(StringRef typed) const {
  for (StringRef choice : listChoices())
    if (choice.equals_insensitive(typed))
      return choice;
  return std::nullopt;
}

std::vector<Argument> splitArguments(ArrayRef<FlagSyntax> flags,
                                     ArrayRef<const char *> words) {
  FlagTable table(flags);
  llvm::opt::InputArgList list(words.begin(), words.end());
  std::vector<Argument> arguments;
  for (unsigned index = 0; index < words.size();)
    arguments.push_back(
        StringRef(words[index]).starts_with("-")
            ? table.readFlag(list, index)
            : Argument{Argument::Kind::Positional, words[index++]});
  return arguments;
}

Error checkFlagValue(const FlagSyntax &flag, const Argument &argument) {
  std::string value = argument.value.value_or("");
  if (flag.isSwitch() && !value.empty())
    return makeError("commands:takes-no-value", argument.spelling);
  // In "--output --share", the user has forgotten a value.
  bool isMissing =
      value.empty() || (argument.isValueSeparate && value.starts_with("--"));
  if (isMissing && !flag.isSwitch() && !flag.isValueOptional())
    return makeError("commands:needs-value", argument.spelling);
  return Error::success();
}

Error chooseLanguage(StringRef name) {
  std::optional<Language> language = parseLanguage(name);
  if (!language)
    return makeError("commands:bad-language", name);
  setLanguage(*language);
  return Error::success();
}

Expected<std::vector<Argument>> parseArguments(ArrayRef<FlagSyntax> flags,
                                               ArrayRef<const char *> words) {
  std::vector<Argument> arguments = splitArguments(flags, words);
  auto isLanguage = [&](const Argument &argument) {
    return argument.kind == Argument::Kind::Flag &&
           flags[argument.flagIndex].names == languageFlag.names;
  };
  for (const Argument &argument :
       llvm::make_filter_range(arguments, isLanguage))
    AOE_CHECK(chooseLanguage(argument.value.value_or("")));
  std::erase_if(arguments, isLanguage);

  auto unknown = std::ranges::find(arguments, Argument::Kind::UnknownFlag,
                                   &Argument::kind);
  if (unknown == arguments.end())
    return arguments;
  if (auto nearest = FlagTable(flags).findNearest(unknown->spelling))
    return makeError("commands:misspelled-flag", unknown->spelling,
                     flags[*nearest].getName());
  return makeError("commands:unknown-flag", unknown->spelling);
}

std::string renderHelpEntry(StringRef subject, StringRef help) {
  constexpr size_t width = 31;
  if (subject.size() > width)
    return fmt::format("  {}\n  {:{}} {}\n", subject, "", width, help);
  return fmt::format("  {:{}} {}\n", subject, width, help);
}

std::string renderHelpEntry(const FlagSyntax &flag, StringRef help) {
  std::string shortNames;
  llvm::SmallVector<StringRef> longNames;
  for (StringRef name : llvm::split(flag.names, ' '))
    if (name.starts_with("--"))
      longNames.push_back(name);
    else
      shortNames += name.str() + ", ";
  return renderHelpEntry(fmt::format("{}{}{}{}", shortNames,
                                     fmt::join(longNames, ", "),
                                     flag.isSwitch() ? "" : "=", flag.value),
                         help);
}

} // namespace aoe::commands
