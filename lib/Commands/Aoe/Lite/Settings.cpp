#include "Lite/Settings.h"

#include "CommandLine/CommandLine.h"
#include "Console.h"
#include "Lite/ModelCheck.h"

#include "aoe/Support/TextFile.h"

using llvm::StringRef;

namespace aoe::commands {
namespace {

constexpr StringRef liteContext = "ascend_context",
                    liteOptions = "acl_option_cfg_param",
                    liteInit = "acl_init_options",
                    liteBuild = "acl_build_options";

struct LiteKey {
  StringRef flag, section, key;
  /// As in `FlagSyntax`: the choices, or "FILE". Empty for any value.
  StringRef values;
};

constexpr StringRef
    liteFormats = "ND|NCHW|NHWC|CHWN|NC1HWC0|NHWC1C0|NCDHW|NDHWC",
    liteModes = "enforce_fp16|enforce_fp32|preferred_fp32|enforce_origin|"
                "preferred_optimal",
    liteImplModes = "high_performance|high_precision|high_performance_for_all|"
                    "high_precision_for_all";

/// A flag's first row that the file has counts, as in the converter. We write
/// the flag to its first row.
constexpr LiteKey liteKeys[] = {
    {"input_shape", liteOptions, "input_shape"},
    {"input_shape", liteBuild, "input_shape"},
    {"input_format", liteContext, "input_format", liteFormats},
    {"input_format", liteOptions, "input_format", liteFormats},
    {"input_format", liteBuild, "input_format", liteFormats},
    {"dynamic_batch_size", liteOptions, "dynamic_batch_size"},
    {"dynamic_batch_size", liteBuild, "ge.dynamicBatchSize"},
    {"dynamic_image_size", liteOptions, "dynamic_image_size"},
    {"dynamic_image_size", liteBuild, "ge.dynamicImageSize"},
    // The converter accepts the second key, but never passes it to GE.
    {"dynamic_dims", liteBuild, "ge.dynamicDims"},
    {"dynamic_dims", liteOptions, "dynamic_dims"},
    {"precision_mode", liteContext, "precision_mode", liteModes},
    {"precision_mode", liteOptions, "precision_mode", liteModes},
    {"precision_mode", liteBuild, "ge.exec.precision_mode"},
    {"precision_mode", liteInit, "ge.exec.precision_mode"},
    {"precision_mode_v2", liteBuild, "ge.exec.precision_mode_v2"},
    {"precision_mode_v2", liteInit, "ge.exec.precision_mode_v2"},
    {"op_select_implmode", liteContext, "op_select_impl_mode", liteImplModes},
    {"op_select_implmode", liteOptions, "op_select_impl_mode", liteImplModes},
    {"insert_op_conf", liteContext, "insert_op_config_file_path", "FILE"},
    {"insert_op_conf", liteOptions, "insert_op_config_file_path", "FILE"},
    {"fusion_switch_file", liteContext, "fusion_switch_config_file_path",
     "FILE"},
    {"fusion_switch_file", liteOptions, "fusion_switch_config_file_path",
     "FILE"},
    {"buffer_optimize", liteContext, "buffer_optimize"},
    {"buffer_optimize", liteOptions, "buffer_optimize"},
    {"output_type", liteContext, "output_type"},
    {"output_type", liteOptions, "output_type"},
    {"soc_version", liteInit, "ge.socVersion"}};

constexpr std::pair<StringRef, StringRef> litePrecisions[] = {
    {"enforce_fp16", "force_fp16"},
    {"enforce_fp32", "force_fp32"},
    {"preferred_fp32", "allow_fp32_to_fp16"},
    {"enforce_origin", "must_keep_origin_dtype"},
    {"preferred_optimal", "allow_mix_precision"}};

constexpr StringRef liteGearFlags[] = {"dynamic_batch_size",
                                       "dynamic_image_size", "dynamic_dims"};

/// They ask for plans, which only ATC's flags can deliver, or for no model.
constexpr StringRef flagsWithoutLite[] = {
    "model_path",       "singleop",         "start",           "shard",
    "fused_ops",        "run_cann_aoe",     "objective",       "allow",
    "latency_limit_ms", "memory_limit_mb",  "calibration",     "max_error",
    "aipp_mean",        "aipp_scale",       "observed_shapes", "gears",
    "device_results",   "max_compilations", "search_minutes"};

/// The converter would run `aoe` again for these keys, so they are all removed.
void takeTunerKeys(LiteConfig &config, FlagValues &flags) {
  std::string mode = config.take(liteOptions, "aoe_mode");
  if (std::string own = config.take(liteContext, "aoe_mode"); !own.empty())
    mode = own;
  bool asksForTuner = !mode.empty();
  for (const char *name : {"aoe_global_options", "aoe_tuning_options"})
    for (const auto &[key, value] : std::exchange(config.sections[name], {})) {
      asksForTuner = true;
      if (key != "framework" && key != "model")
        flags.try_emplace(key, value);
    }
  bool isOperatorsOnly = StringRef(mode).contains_insensitive("operator") &&
                         !StringRef(mode).contains_insensitive("subgraph");
  flags.try_emplace("job_type", isOperatorsOnly ? "2" : "1");
  if (asksForTuner)
    note("lite:tuner-keys-dropped");
}

/// Returns the value as the converter spells it.
Expected<std::string> checkLiteValue(const LiteKey &row, StringRef value) {
  if (row.values == "FILE" && !llvm::sys::fs::exists(value))
    return makeError("lite:absent-file", row.key, value);
  FlagSyntax syntax{row.key, row.values};
  // The converter takes ATC's names of the modes too.
  if (std::optional<StringRef> choice =
          syntax.findChoice(nameLitePrecision(value.lower())))
    return choice->str();
  if (llvm::SmallVector<StringRef> choices = syntax.listChoices();
      !choices.empty())
    return makeError("lite:not-a-choice", row.key, fmt::join(choices, ", "),
                     value);
  return value.str();
}

/// `input_shape_vector` has the shapes in the order of the model's inputs.
Expected<std::string> nameLiteShapes(StringRef vector, StringRef model) {
  AOE_TRY(std::vector<std::string> names, listLiteInputs(model));
  llvm::SmallVector<StringRef> shapes;
  llvm::SplitString(vector, shapes, ";");
  if (shapes.size() != names.size())
    return makeError("lite:vector-length", shapes.size(), names.size());
  std::string named;
  for (auto [name, shape] : llvm::zip(names, shapes))
    named += fmt::format("{}:{};", name, shape);
  AOE_TRY(FlagValues flags, translateLiteShapes(named, ""));
  return flags["input_shape"];
}

Expected<FlagValues> takeLiteFlags(LiteConfig &config, StringRef model) {
  if (StringRef(config.take(liteContext, "provider")).equals_insensitive("ge"))
    return makeError("lite:provider-ge");
  AOE_TRY(FlagValues flags,
          translateLiteShapes(config.take(liteContext, "input_shape"),
                              config.take(liteContext, "dynamic_dims")));
  for (const LiteKey &row : liteKeys)
    if (std::string value = config.take(row.section, row.key); !value.empty()) {
      AOE_TRY(value, checkLiteValue(row, value));
      flags.try_emplace(row.flag.str(), value);
    }
  if (std::string vector = config.take(liteOptions, "input_shape_vector");
      !vector.empty() && !flags.contains("input_shape")) {
    AOE_TRY(flags["input_shape"], nameLiteShapes(vector, model));
  }
  for (StringRef section : {liteContext, liteOptions})
    if (const LiteConfig::Section &keys = config.sections[section.str()];
        keys.contains("device_id"))
      flags.try_emplace("device", keys.at("device_id"));
  takeTunerKeys(config, flags);
  if (flags.contains("output_type"))
    flags["output_type"] = StringRef(flags["output_type"]).upper();
  if (flags.contains("precision_mode")) {
    std::string &mode = flags["precision_mode"];
    mode = StringRef(mode).lower();
    for (auto [lite, atc] : litePrecisions)
      if (mode == lite)
        mode = atc;
  }
  return flags;
}

/// The converter would silently ignore a misspelled section or key.
Error checkLiteSpelling(StringRef section, StringRef key) {
  auto isNear = [](StringRef typed, StringRef known) {
    constexpr unsigned mostEdits = 2;
    return typed.edit_distance_insensitive(known, true, mostEdits) <= mostEdits;
  };
  for (const LiteKey &row : liteKeys) {
    if (section != row.section && isNear(section, row.section))
      return makeError("lite:misspelled", section, row.section);
    if (section == row.section && isNear(key, row.key))
      return makeError("lite:misspelled", key, row.key);
  }
  if (section == liteContext)
    for (StringRef known : {"input_shape", "dynamic_dims"})
      if (isNear(key, known))
        return makeError("lite:misspelled", key, known);
  return Error::success();
}

Error checkRemainingKeys(const LiteConfig &config) {
  std::vector<std::string> names;
  for (const auto &[section, keys] : config.sections)
    for (StringRef key : llvm::make_first_range(keys)) {
      AOE_CHECK(checkLiteSpelling(section, key));
      if (section == liteOptions && key != "device_id" &&
          key != "custom_opp_path")
        return makeError("lite:unknown-key", key, section);
      if (key != "device_id")
        names.push_back(fmt::format("[{}] {}", section, key));
    }
  if (!names.empty())
    warn("lite:keys-passed-on", fmt::join(names, ", "));
  return Error::success();
}

Expected<LiteConfig> mergeLiteConfig(StringRef text, AoeOptions &options) {
  AOE_TRY(LiteConfig config, LiteConfig::parse(text));
  AOE_TRY(FlagValues flags, takeLiteFlags(config, options.model));
  AOE_CHECK(checkRemainingKeys(config));
  if (llvm::any_of(
          liteGearFlags,
          [&](StringRef name) { return !options.given.get(name).empty(); }) ||
      (!options.inputShape.empty() &&
       !StringRef(options.inputShape).contains("-1")))
    for (StringRef name : liteGearFlags)
      flags.erase(name.str());
  if (!options.precisionMode.empty() || !options.precisionModeV2.empty())
    for (const char *name : {"precision_mode", "precision_mode_v2"})
      flags.erase(name);
  for (const GivenFlag &flag : options.given)
    if (!flag.value.empty())
      flags[flag.getName().str()] = flag.value;
  std::vector<std::string> words;
  for (const auto &[name, value] : flags)
    words.push_back(fmt::format("--{}={}", name, value));
  AOE_TRY(options,
          parseAoeOptions(llvm::map_to_vector(
              words, [](const std::string &word) { return word.c_str(); })));
  AOE_CHECK(checkLiteFlags(options));
  return config;
}

} // namespace

Error checkLiteFlags(const AoeOptions &options) {
  for (const GivenFlag &flag : options.given) {
    StringRef name = flag.getName();
    bool isLost = flag.declaration->reachesAtc() && name != "log" &&
                  name != "op_bank_path" &&
                  std::ranges::count(liteKeys, name, &LiteKey::flag) == 0;
    if (flag.value.empty() || flag.value == "false")
      continue;
    if (isLost)
      return makeError("lite:atc-flag", name);
    if (llvm::is_contained(flagsWithoutLite, name))
      return makeError("aoe-command:exclusive-flags", "lite_config", name);
  }
  if (options.model.empty())
    return makeError("commands:needs-flag", "lite_config", "model");
  if (StringRef(options.chip).equals_insensitive("host"))
    return makeError("lite:not-for-host");
  // The benchmark splits its list of input files at these.
  if (options.reportFolder.find_first_of(", \t\n") != std::string::npos)
    return makeError("lite:bad-folder", options.reportFolder);
  return Error::success();
}

Expected<LiteConfig> applyLiteConfig(AoeOptions &options) {
  std::string path = options.liteConfig;
  AOE_TRY(std::string text, readTextFile(path));
  Expected<LiteConfig> config = mergeLiteConfig(text, options);
  return config ? std::move(config) : inContext(path, config.takeError());
}

StringRef nameLitePrecision(StringRef atcMode) {
  for (auto [lite, atc] : litePrecisions)
    if (atcMode == atc)
      return lite;
  return atcMode;
}

LiteConfig completeLiteConfig(LiteConfig rest, const FlagList &flags) {
  StringRef previous;
  for (const LiteKey &row : liteKeys) {
    StringRef value = flags.get(row.flag);
    if (std::exchange(previous, row.flag) != row.flag && !value.empty())
      rest.sections[row.section.str()][row.key.str()] = value;
  }
  // Only GE's own key takes the modes that the converter has no name for.
  if (std::string mode = rest.take(liteContext, "precision_mode");
      !mode.empty()) {
    if (StringRef name = nameLitePrecision(mode); name != mode)
      rest.sections[liteContext.str()]["precision_mode"] = name;
    else
      rest.sections[liteBuild.str()]["ge.exec.precision_mode"] = mode;
  }
  // The model records its gears only together with the shapes in this section.
  if (!flags.get("dynamic_dims").empty())
    rest.sections[liteBuild.str()]["input_shape"] = flags.get("input_shape");
  return rest;
}

} // namespace aoe::commands
