#include "CommandLine.h"

#include "aoe/Commands/Common/FlagParser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace aoe::commands {
namespace {

/// AMCT's command line names no chip. Int8 matters most on this one.
constexpr StringRef defaultInt8Chip = "Ascend310P3";

Error storeValue(StringRef text, std::string &field) {
  field = text.str();
  return Error::success();
}

Error storeValue(StringRef text, bool &field) {
  field = !text.equals_insensitive("false") && text != "0";
  if (field && !text.empty() && !text.equals_insensitive("true") && text != "1")
    return makeError("quantize-command:not-boolean", text);
  return Error::success();
}

Error storeValue(StringRef text, double &field) {
  if (text.getAsDouble(field) || !std::isfinite(field))
    return makeError("quantize-command:not-number", text);
  return Error::success();
}

Error storeValue(StringRef text, int64_t &field) {
  if (text.getAsInteger(10, field) || field < 1)
    return makeError("quantize-command:not-count", text);
  return Error::success();
}

Error storeValue(StringRef text, llvm::SmallVector<std::string> &field) {
  llvm::SmallVector<StringRef> names;
  llvm::SplitString(text, names, ",;");
  for (StringRef name : names)
    field.push_back(name.trim().str());
  return Error::success();
}

template <auto field>
Error storeInRequest(StringRef text, QuantizeRequest &request) {
  return storeValue(text, request.*field);
}

template <auto field>
Error storeInOptions(StringRef text, QuantizeRequest &request) {
  return storeValue(text, request.options.*field);
}

struct QuantizeFlag {
  FlagSyntax syntax;
  Error (*store)(StringRef, QuantizeRequest &);
};

// A second long name is the one that AMCT uses.
constexpr QuantizeFlag quantizeFlags[] = {
    {{"--model", "FILE"}, storeInRequest<&QuantizeRequest::model>},
    {{"--calibration --data_dir", "DIR"},
     storeInOptions<&QuantizeOptions::calibration>},
    {{"--output --save_path -o", "NAME"},
     storeInRequest<&QuantizeRequest::output>},
    {{"--soc_version", "CHIP"}, storeInOptions<&QuantizeOptions::target>},
    {{"--soc_config", "FILE"}, storeInOptions<&QuantizeOptions::socConfig>},
    {{"--cann_version", "VERSION"},
     storeInOptions<&QuantizeOptions::cannVersion>},
    {{"--input_shape", "SHAPES"}, storeInOptions<&QuantizeOptions::inputShape>},
    {{"--data_types --data_type", "TYPES"},
     storeInOptions<&QuantizeOptions::dataTypes>},
    {{"--batch_num", "N"}, storeInOptions<&QuantizeOptions::batches>},
    {{"--max_error", "NUMBER"}, storeInOptions<&QuantizeOptions::maxError>},
    {{"--metric", "cosine|top1"}, storeInOptions<&QuantizeOptions::metric>},
    {{"--evaluator", "COMMAND"}, storeInOptions<&QuantizeOptions::evaluator>},
    {{"--all_layers", ""}, storeInOptions<&QuantizeOptions::allLayers>},
    {{"--skip_layers", "NAMES"}, storeInOptions<&QuantizeOptions::skipLayers>},
    {{"--method", "auto|minmax|percentile|ifmr|histogram"},
     storeInOptions<&QuantizeOptions::method>},
    {{"--percentile", "SHARE"}, storeInOptions<&QuantizeOptions::percentile>},
    {{"--smoothing", "auto|on|off"},
     storeInOptions<&QuantizeOptions::smoothing>},
    {{"--smoothing_strength", "NUMBER"},
     storeInOptions<&QuantizeOptions::smoothingStrength>},
    {{"--bias_correction", "auto|on|off"},
     storeInOptions<&QuantizeOptions::biasCorrection>},
    {{"--config --calibration_config", "FILE"},
     storeInOptions<&QuantizeOptions::config>},
    {{"--record", "FILE"}, storeInOptions<&QuantizeOptions::record>},
    {languageFlag, nullptr},
    {{"--help -h", ""}, storeInRequest<&QuantizeRequest::printsHelp>},
    {{"--version", ""}, storeInRequest<&QuantizeRequest::printsVersion>}};

Error storeQuantizeFlag(const Argument &argument, QuantizeRequest &request) {
  const QuantizeFlag &flag = quantizeFlags[argument.flagIndex];
  // A switch also takes "true" and "false".
  if (!flag.syntax.isSwitch())
    AOE_CHECK(checkFlagValue(flag.syntax, argument));
  return inContext(argument.spelling,
                   flag.store(argument.value.value_or(""), request));
}

/// AMCT quantises every layer by IFMR. A budget asks for more than that.
void takeAmctDefaults(ArrayRef<Argument> arguments, QuantizeOptions &options) {
  options.method = "ifmr";
  options.allLayers = llvm::none_of(arguments, [](const Argument &argument) {
    return argument.kind == Argument::Kind::Flag &&
           llvm::is_contained(
               {"max_error", "metric", "evaluator"},
               quantizeFlags[argument.flagIndex].syntax.getName());
  });
}

/// A folder stands for the model's own name in that folder.
std::string completeOutputName(const QuantizeRequest &request) {
  StringRef stem = llvm::sys::path::stem(request.model);
  StringRef last = llvm::sys::path::filename(request.output);
  return request.output.empty() || last == "." || last == ".."
             ? joinPath(request.output, stem)
             : request.output;
}

} // namespace

Expected<QuantizeRequest> parseQuantizeRequest(ArrayRef<const char *> words) {
  bool isAmctCommand = !words.empty() && StringRef(words[0]) == "calibration";
  words = words.drop_front(isAmctCommand);
  AOE_TRY(std::vector<Argument> arguments,
          parseArguments(llvm::map_to_vector(
                             quantizeFlags, std::mem_fn(&QuantizeFlag::syntax)),
                         words));
  QuantizeRequest request;
  if (isAmctCommand)
    takeAmctDefaults(arguments, request.options);
  for (const Argument &argument : arguments) {
    if (argument.kind == Argument::Kind::Flag) {
      AOE_CHECK(storeQuantizeFlag(argument, request));
    } else if (request.model.empty()) {
      request.model = argument.spelling.str();
    } else {
      return makeError("quantize-command:extra-argument", argument.spelling);
    }
  }
  if (request.model.empty() && !request.printsHelp && !request.printsVersion)
    return makeError("quantize-command:needs-model");
  if (request.options.target == automaticTarget &&
      request.options.socConfig.empty())
    request.options.target = defaultInt8Chip.str();
  request.output = completeOutputName(request);
  return request;
}

std::string renderQuantizeHelp() {
  std::string flags;
  for (const QuantizeFlag &flag : quantizeFlags)
    flags += renderHelpEntry(
        flag.syntax,
        message(flag.store ? fmt::format("quantize-command:flag.{}",
                                         flag.syntax.getName())
                           : "commands:language"));
  return message("quantize-command:help", flags);
}

} // namespace aoe::commands
