#include "QuantizeCheckpoint.h"

#include "aoe/Checkpoint/Convert.h"
#include "aoe/Commands/Common/FlagParser.h"
#include "aoe/Commands/Common/PrintErrors.h"
#include "aoe/Support/Progress.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <map>

using llvm::ArrayRef;
using llvm::StringRef;

namespace aoe::commands {

constexpr llvm::StringLiteral checkpointWord = "quant";

constexpr FlagSyntax checkpointFlags[] = {{"--model_path", "FOLDER"},
                                          {"--save_path --output", "FOLDER"},
                                          {"--quant_type", "w8a8_dynamic|w8a8"},
                                          {"--disable_names", "PATTERNS"},
                                          {"--max_error", "NUMBER"},
                                          {"--all_layers", ""},
                                          {"--part_file_size", "GIB"},
                                          {"--soc_version", "CHIP"},
                                          {"--model_type", "NAME"},
                                          {"--device", "NAME"},
                                          {"--trust_remote_code", "BOOL"},
                                          {"--tag", "WORDS"},
                                          {"--debug", ""},
                                          {"--config_path", "FILE"},
                                          languageFlag,
                                          {"--help -h", ""}};

/// The values of each flag, by its main name.
using FlagValues = std::map<StringRef, std::vector<std::string>>;

static Expected<FlagValues> collectValues(ArrayRef<const char *> words) {
  AOE_TRY(std::vector<Argument> arguments,
          parseArguments(checkpointFlags, words));
  if (!arguments.empty() && arguments[0].spelling == checkpointWord)
    arguments.erase(arguments.begin());
  FlagValues values;
  StringRef lastFlag;
  for (const Argument &argument : arguments) {
    if (argument.kind == Argument::Kind::Positional) {
      bool continuesList = lastFlag == "tag" || lastFlag == "disable_names";
      values[continuesList ? lastFlag : "model_path"].push_back(
          argument.spelling.str());
      continue;
    }
    const FlagSyntax &flag = checkpointFlags[argument.flagIndex];
    AOE_CHECK(checkFlagValue(flag, argument));
    lastFlag = flag.getName();
    values[lastFlag].push_back(argument.value.value_or(""));
  }
  return values;
}

static StringRef getLastValue(const FlagValues &values, StringRef name) {
  auto found = values.find(name);
  return found == values.end() ? StringRef() : StringRef(found->second.back());
}

/// Leaves `number` as it is if the flag is absent.
static Error readAmount(const FlagValues &values, StringRef name,
                        double &number) {
  StringRef text = getLastValue(values, name);
  if (!text.empty() && (text.getAsDouble(number) || !(number >= 0)))
    return makeError("checkpoint:not-an-amount", name, text);
  return Error::success();
}

static Expected<checkpoint::ConvertOptions>
makeConvertOptions(FlagValues values) {
  for (StringRef name : {"model_path", "save_path"})
    if (!values.contains(name))
      return makeError("checkpoint:needs-flag", name);
  if (values["model_path"].size() > 1)
    return makeError("checkpoint:two-models", values["model_path"][0],
                     values["model_path"][1]);
  if (values.contains("config_path"))
    return makeError("checkpoint:no-recipes");
  checkpoint::ConvertOptions options{.source = values["model_path"].back(),
                                     .output = values["save_path"].back()};
  AOE_CHECK(readAmount(values, "max_error", options.maxError));
  AOE_CHECK(readAmount(values, "part_file_size", options.partGibibytes));
  if (values.contains("all_layers"))
    options.maxError = INFINITY;
  for (StringRef list : values["disable_names"])
    for (StringRef pattern : llvm::split(list, ','))
      if (!pattern.trim().empty())
        options.disabledNames.push_back(pattern.trim().str());

  StringRef type = getLastValue(values, "quant_type");
  if (type.equals_insensitive("w8a8"))
    options.warnings.push_back(message("checkpoint:dynamic-instead"));
  else if (!type.empty() && !type.equals_insensitive("w8a8_dynamic"))
    return makeError("checkpoint:other-type", type);
  if (getLastValue(values, "soc_version").contains("310"))
    options.warnings.push_back(message("checkpoint:on-310"));
  return options;
}

static void printCheckpointHelp() {
  const checkpoint::ConvertOptions usual;
  std::string entries;
  for (const FlagSyntax &flag : checkpointFlags) {
    std::string key = fmt::format("checkpoint:flag.{}", flag.getName());
    entries += renderHelpEntry(
        flag, message(hasMessage(key) ? key : "checkpoint:ignored-flag",
                      usual.maxError, usual.partGibibytes));
  }
  llvm::outs() << message("checkpoint:help", entries);
}

bool namesCheckpoint(ArrayRef<const char *> words) {
  // A word after a flag of the ONNX command is that flag's value.
  bool mayBeValue = false;
  for (const Argument &argument : splitArguments(checkpointFlags, words)) {
    StringRef word = argument.spelling;
    if (argument.kind == Argument::Kind::Flag &&
        checkpointFlags[argument.flagIndex].getName() == "model_path")
      return true;
    // AMCT's subcommand may also be the name of the user's folder of data.
    if (argument.kind == Argument::Kind::Positional && !mayBeValue)
      return word == checkpointWord ||
             (word != "calibration" && llvm::sys::fs::is_directory(word));
    mayBeValue = argument.kind == Argument::Kind::UnknownFlag;
  }
  return false;
}

int quantizeCheckpoint(StringRef program, ArrayRef<const char *> words) {
  constexpr int badUsage = 2;
  FlagValues values;
  if (printErrors(program, collectValues(words).moveInto(values)))
    return badUsage;
  if (values.contains("help")) {
    printCheckpointHelp();
    return EXIT_SUCCESS;
  }
  checkpoint::ConvertOptions options;
  if (printErrors(program, makeConvertOptions(values).moveInto(options)))
    return badUsage;
  enableProgress();
  report::Page page;
  if (printErrors(program, convertCheckpoint(options).moveInto(page)))
    return EXIT_FAILURE;
  llvm::outs() << renderText(page);
  return EXIT_SUCCESS;
}

} // namespace aoe::commands
