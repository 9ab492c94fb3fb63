#include "CommandLine/CommandLine.h"

#include "Console.h"

#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace aoe::commands {

/// A switch's value becomes "true" or "false".
static Expected<std::string> readValue(const FlagSyntax &syntax,
                                       const Argument &argument) {
  if (!syntax.isSwitch()) {
    // Scripts pass "--flag=$UNSET" for a flag that they leave out.
    if (argument.value != "")
      AOE_CHECK(checkFlagValue(syntax, argument));
    return argument.value.value_or("");
  }
  std::string given = argument.value.value_or("true");
  StringRef value = llvm::StringSwitch<StringRef>(given)
                        .CasesLower({"true", "on", "1"}, "true")
                        .CasesLower({"false", "off", "0"}, "false")
                        .Default("");
  if (value.empty())
    return makeError("aoe-command:bad-switch", syntax.getName(), given);
  return value.str();
}

static Expected<FlagList> collectFlags(llvm::ArrayRef<const char *> words) {
  std::vector<FlagSyntax> syntax;
  for (const AoeFlag &flag : listAoeFlags())
    syntax.push_back(flag.syntax);
  AOE_TRY(std::vector<Argument> arguments, parseArguments(syntax, words));
  FlagList given;
  for (const Argument &argument : arguments) {
    if (argument.kind == Argument::Kind::Positional)
      return makeError("aoe-command:stray-word", argument.spelling);
    const AoeFlag &flag = listAoeFlags()[argument.flagIndex];
    if (flag.role == FlagRole::AtcConversion)
      return makeError("aoe-command:conversion-flag", argument.spelling);
    AOE_TRY(std::string value, readValue(flag.syntax, argument));
    StringRef name = flag.syntax.getName(), old = given.get(name);
    if (!old.empty() && old != value)
      warn("aoe-command:repeated-flag", name, value, old);
    given.set(name, value);
  }
  return given;
}

Expected<AoeOptions> parseAoeOptions(llvm::ArrayRef<const char *> words) {
  AoeOptions options;
  AOE_TRY(options.given, collectFlags(words));
  Error errors = Error::success();
  for (const GivenFlag &flag : options.given)
    if (flag.declaration->store && !flag.value.empty())
      errors =
          joinErrors(std::move(errors), flag.declaration->store(flag, options));
  // A wrong value must not keep the user from the help.
  if (options.printsHelp || options.printsVersion)
    llvm::consumeError(std::move(errors));
  else if (errors)
    return errors;
  return options;
}

/// Flags that have no help are only named, several to a line.
static std::string renderFlags(FlagRole role) {
  constexpr size_t width = 78;
  std::string text, line;
  for (const AoeFlag &flag : listAoeFlags()) {
    if (flag.role != role)
      continue;
    if (std::string help = flag.getHelp(); !help.empty()) {
      text += renderHelpEntry(flag.syntax, help);
      continue;
    }
    if (line.size() + flag.syntax.names.size() + 2 > width)
      text += " " + std::exchange(line, "") + "\n";
    line += " " + flag.syntax.names.str();
  }
  return line.empty() ? text : text + " " + line + "\n";
}

std::string renderAoeHelp() {
  using enum FlagRole;
  std::string text = message("aoe-command:help.usage") + "\n";
  for (auto [role, heading] : {std::pair(Ours, "aoe-command:help.ours"),
                               {OursAndAtc, "aoe-command:help.ours-and-atc"},
                               {AtcKernels, "aoe-command:help.atc-kernels"},
                               {AtcOther, "aoe-command:help.atc-other"},
                               {CannAoe, "aoe-command:help.cann-aoe"}})
    text += fmt::format("\n{}\n{}", message(heading), renderFlags(role));
  return text + "\n" + message("aoe-command:help.exit-codes") + "\n";
}

} // namespace aoe::commands
