#include "CommandLine.h"

#include "Syntax.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace aoe::commands {

static Expected<StringRef> checkChoice(const FlagSyntax &syntax,
                                       StringRef value) {
  if (std::optional<StringRef> choice = syntax.findChoice(value))
    return *choice;
  if (!syntax.listChoices().empty())
    return makeError("advisor-command:not-a-choice", value, syntax.value);
  return value;
}

static Error storeFlag(const AdvisorFlag &flag, StringRef value,
                       AdvisorOptions &options) {
  AOE_TRY(StringRef checked, checkChoice(flag.syntax, value));
  return flag.store(checked, options);
}

static Error addPositional(StringRef word, AdvisorOptions &options) {
  std::vector<StringRef> expected = listNextWords(options.commandWords);
  if (expected.empty())
    options.arguments.push_back(word.str());
  else if (!addCommandWord(options.commandWords, word))
    return makeError("advisor-command:unknown-command", word,
                     fmt::join(expected, ", "));
  return Error::success();
}

static Error checkPositionals(AdvisorOptions &options) {
  std::vector<std::string> &arguments = options.arguments;
  if ((setOf(*options.subcommand) & profileReaders) &&
      options.dataFolder.empty()) {
    if (arguments.empty())
      return makeError("advisor-command:needs-data-dir", options.commandWords);
    options.dataFolder = arguments.front();
    arguments.erase(arguments.begin());
  }
  if (options.subcommand == Subcommand::Compare)
    return arguments.size() == 2
               ? Error::success()
               : makeError("advisor-command:needs-two-profiles");
  size_t most = options.subcommand == Subcommand::AutoCompletion ? 1 : 0;
  if (arguments.size() > most)
    return makeError("advisor-command:extra-argument", arguments[most]);
  if (!arguments.empty()) {
    AOE_TRY(arguments[0], checkChoice(shellArgument, arguments[0]));
  }
  return Error::success();
}

/// Checks that the flags and the positional arguments suit the subcommand.
static Error checkSubcommand(ArrayRef<const AdvisorFlag *> givenFlags,
                             AdvisorOptions &options) {
  for (const SubcommandSyntax &syntax : listSubcommands())
    if (syntax.name == options.commandWords)
      options.subcommand = syntax.subcommand;
  if (!options.subcommand)
    return makeError("advisor-command:no-command",
                     fmt::join(listNextWords(options.commandWords), ", "));
  for (const AdvisorFlag *flag : givenFlags)
    if (!(flag->subcommands & setOf(*options.subcommand)))
      return makeError("advisor-command:foreign-flag", options.commandWords,
                       flag->syntax.getName());
  AOE_CHECK(checkPositionals(options));
  for (auto [name, isGiven] : {std::pair("bank", !options.bank.empty()),
                               {"budget", options.budgetSeconds > 0},
                               {"target", !options.target.empty()}})
    if (isGiven && !options.tunes)
      return makeError("commands:needs-flag", name, "tune");
  return Error::success();
}

Expected<AdvisorOptions> parseAdvisorOptions(StringRef program,
                                             ArrayRef<const char *> words) {
  AOE_TRY(std::vector<Argument> arguments,
          parseArguments(listAdvisorFlagSyntax(), words));
  AdvisorOptions options{.program = program.str()};
  std::vector<const AdvisorFlag *> givenFlags;
  for (const Argument &argument : arguments) {
    if (argument.kind == Argument::Kind::Positional) {
      AOE_CHECK(addPositional(argument.spelling, options));
      continue;
    }
    const AdvisorFlag &flag = listAdvisorFlags()[argument.flagIndex];
    AOE_CHECK(checkFlagValue(flag.syntax, argument));
    AOE_CHECK(inContext(argument.spelling,
                        storeFlag(flag, argument.value.value_or(""), options)));
    givenFlags.push_back(&flag);
  }
  if (!options.printsHelp && !options.printsVersion)
    AOE_CHECK(checkSubcommand(givenFlags, options));
  return options;
}

std::string renderAdvisorHelp(const AdvisorOptions &options) {
  SubcommandSet shown = findSubcommands(options.commandWords);
  std::string subcommands, flags;
  for (const SubcommandSyntax &syntax : listSubcommands())
    if (shown & setOf(syntax.subcommand))
      subcommands +=
          renderHelpEntry(fmt::format("{} {}", syntax.name, syntax.arguments),
                          message(syntax.helpKey));
  for (const AdvisorFlag &flag : listAdvisorFlags())
    if (shown & flag.subcommands)
      flags += renderHelpEntry(flag.syntax,
                               message(fmt::format("advisor-command:flag.{}",
                                                   flag.syntax.getName())));
  return message("advisor-command:help", options.program, subcommands, flags);
}

} // namespace aoe::commands
