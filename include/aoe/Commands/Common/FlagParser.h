// Parses the command lines that we share with Huawei's tools, with LLVM's
// OptTable. Commands with a command line of our own use LlvmCommandLine.h.

#ifndef AOE_COMMANDS_COMMON_FLAGPARSER_H
#define AOE_COMMANDS_COMMON_FLAGPARSER_H

#include "aoe/Support/Error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <string>
#include <vector>

namespace aoe::commands {

/// How a flag is written. Users may write any of its names with one dash or
/// two, and with dashes in the place of underscores or the other way round.
struct FlagSyntax {
  /// Separated by spaces, with the main name first: "--data-dir -d".
  llvm::StringRef names;
  /// What the help calls the value, or its choices: "en|zh". A switch has none,
  /// and an optional value is in brackets.
  llvm::StringRef value;

  /// The main name without its dashes.
  llvm::StringRef getName() const { return names.split(' ').first.ltrim('-'); }
  bool isSwitch() const { return value.empty(); }
  bool isValueOptional() const { return value.starts_with("["); }
  /// Empty if the flag takes any value.
  llvm::SmallVector<llvm::StringRef> listChoices() const;
  /// A choice may be in either letter case, and comes back as `value` has it.
  std::optional<llvm::StringRef> findChoice(llvm::StringRef typed) const;
};

/// Every command has this flag.
constexpr FlagSyntax languageFlag{"--language -l", "en|zh|cn"};

/// One flag with its value, or one word that is not a flag.
struct Argument {
  enum class Kind : uint8_t { Flag, UnknownFlag, Positional };

  Kind kind;
  /// As the user wrote it, without a flag's value.
  llvm::StringRef spelling;
  /// For a known flag, its index in the list of flags.
  size_t flagIndex = 0;
  /// Absent for a plain switch, and for a flag that ends the command line.
  std::optional<std::string> value;
  /// Whether the value is the next word, and not the text after "=".
  bool isValueSeparate = false;
};

/// Splits `words` into arguments, in their order, and checks nothing.
std::vector<Argument> splitArguments(llvm::ArrayRef<FlagSyntax> flags,
                                     llvm::ArrayRef<const char *> words);

/// Splits `words`, sets the language, and refuses an unknown flag. The result
/// leaves out `languageFlag`. Every error is one of usage.
Expected<std::vector<Argument>>
parseArguments(llvm::ArrayRef<FlagSyntax> flags,
               llvm::ArrayRef<const char *> words);

/// Refuses a flag without the value that it needs, and a switch with a value.
Error checkFlagValue(const FlagSyntax &flag, const Argument &argument);

/// Sets the language to a value of `languageFlag`, or refuses the value.
Error chooseLanguage(llvm::StringRef name);

/// One entry of `--help`, with its new line.
std::string renderHelpEntry(llvm::StringRef subject, llvm::StringRef help);
std::string renderHelpEntry(const FlagSyntax &flag, llvm::StringRef help);

} // namespace aoe::commands

#endif // AOE_COMMANDS_COMMON_FLAGPARSER_H
