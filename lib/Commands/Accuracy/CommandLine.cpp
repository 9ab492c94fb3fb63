#include "CommandLine.h"

#include "aoe/Commands/Common/FlagParser.h"

#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace aoe::commands {
namespace {

Error storeAccuracyValue(StringRef text, std::string &field) {
  field = text.str();
  return Error::success();
}

Error storeAccuracyValue(StringRef, bool &field) {
  field = true;
  return Error::success();
}

Error storeAccuracyValue(StringRef text, int64_t &field) {
  if (text.trim().getAsInteger(10, field) || field < 0)
    return makeError("accuracy-command:not-a-number", text);
  return Error::success();
}

/// As in "0,2,4-7".
Error storeAccuracyValue(StringRef text, std::vector<int64_t> &field) {
  constexpr int64_t longestRange = 1'000'000;
  for (StringRef part : llvm::split(text, ',')) {
    auto [from, to] = part.split('-');
    int64_t first = 0, last = 0;
    AOE_CHECK(storeAccuracyValue(from, first));
    AOE_CHECK(storeAccuracyValue(part.contains('-') ? to : from, last));
    if (last < first || last - first > longestRange)
      return makeError("accuracy-command:bad-range", part, longestRange);
    llvm::append_range(field, llvm::iota_range<int64_t>(first, last, true));
  }
  return Error::success();
}

template <auto field>
Error storeField(StringRef text, AccuracyOptions &options) {
  return storeAccuracyValue(text, options.*field);
}

template <auto field>
Error storeMap(StringRef text, AccuracyOptions &options) {
  options.maps.*field = text.str();
  return Error::success();
}

Error storeNothing(StringRef, AccuracyOptions &) { return Error::success(); }

struct AccuracyFlag {
  enum class Jobs : uint8_t { All, Compare, Others };

  bool belongsTo(StringRef job) const {
    return jobs == Jobs::All || job.empty() ||
           (jobs == Jobs::Compare) == (job == "compare");
  }

  FlagSyntax syntax;
  Jobs jobs;
  Error (*store)(StringRef, AccuracyOptions &);
};

using accuracy::NameMapFiles;
using accuracy::Request;
using enum AccuracyFlag::Jobs;

// The names are those of msprobe.
constexpr AccuracyFlag accuracyFlags[] = {
    {{"--target_path -tp", "PATH"}, Compare, storeField<&Request::target>},
    {{"--golden_path -gp", "PATH"}, Compare, storeField<&Request::golden>},
    {{"--input_path -i -api_info", "PATH"},
     Others,
     storeField<&Request::target>},
    {{"--output_path -o", "FOLDER"}, All, storeField<&Request::output>},
    {{"--fail_on_fault", ""}, All, storeField<&AccuracyOptions::failsOnFault>},
    {{"--step", "LIST"}, All, storeField<&Request::steps>},
    {{"--rank", "LIST"}, All, storeField<&Request::ranks>},
    {{"--xlsx", ""}, Compare, storeField<&Request::writesWorkbook>},
    {{"--data_mapping -dm", "FILE"}, Compare, storeMap<&NameMapFiles::data>},
    {{"--cell_mapping -cm", "[FILE]"}, Compare, storeMap<&NameMapFiles::cells>},
    {{"--api_mapping -am", "[FILE]"}, Compare, storeMap<&NameMapFiles::apis>},
    {{"--layer_mapping -lm", "[FILE]"},
     Compare,
     storeMap<&NameMapFiles::layers>},
    {{"--om --fusion_rule_file -fr", "FILE"},
     Compare,
     storeField<&Request::om>},
    {{"--input_data", "FILES"}, Compare, storeField<&Request::inputData>},
    {{"--input_shape", "SHAPES"}, Compare, storeField<&Request::inputShape>},
    {{"--seed", "N"}, Compare, storeField<&Request::seed>},
    {{"--mode -m", "NAME"}, Compare, storeNothing},
    {{"--fuzzy_match -fm", ""}, Compare, storeNothing},
    {{"--diff_analyze -da", ""}, Compare, storeNothing},
    {{"--is_print_compare_log -tensor_log", ""}, Compare, storeNothing},
    {languageFlag, All, storeNothing},
    {{"--help -h", ""}, All, storeField<&AccuracyOptions::printsHelp>},
    {{"--version", ""}, All, storeField<&AccuracyOptions::printsVersion>}};

/// Gives "=" to each flag that is written without its optional value, so that
/// it does not take the next flag for its value.
std::vector<std::string> closeOptionalValues(ArrayRef<const char *> words) {
  std::vector<std::string> closed(words.begin(), words.end());
  for (auto [index, word] : llvm::enumerate(closed))
    for (const AccuracyFlag &flag : accuracyFlags)
      if (flag.syntax.isValueOptional() &&
          llvm::is_contained(llvm::split(flag.syntax.names, ' '), word) &&
          (index + 1 == words.size() || words[index + 1][0] == '-'))
        word += '=';
  return closed;
}

Error storeAccuracyFlag(const Argument &argument, AccuracyOptions &options) {
  const AccuracyFlag &flag = accuracyFlags[argument.flagIndex];
  if (!flag.belongsTo(options.job))
    return inContext(argument.spelling,
                     makeError("accuracy-command:foreign-flag", options.job));
  AOE_CHECK(checkFlagValue(flag.syntax, argument));
  return inContext(argument.spelling,
                   flag.store(argument.value.value_or(""), options));
}

Error storeJob(StringRef word, ArrayRef<StringRef> jobs,
               AccuracyOptions &options) {
  if (!options.job.empty())
    return makeError("accuracy-command:extra-argument", word);
  // These two are msprobe's names.
  options.job = word == "overflow_check" ? "overflow"
                : word == "acc_check"    ? "check"
                                         : word;
  if (!llvm::is_contained(jobs, options.job))
    return makeError("accuracy-command:unknown-job", word,
                     fmt::join(jobs, ", "));
  return Error::success();
}

} // namespace

Expected<AccuracyOptions> parseAccuracyOptions(ArrayRef<StringRef> jobs,
                                               ArrayRef<const char *> words) {
  std::vector<std::string> closed = closeOptionalValues(words);
  auto pointers = llvm::map_to_vector(
      closed, [](const std::string &word) { return word.c_str(); });
  auto syntax =
      llvm::map_to_vector(accuracyFlags, std::mem_fn(&AccuracyFlag::syntax));
  AOE_TRY(std::vector<Argument> arguments, parseArguments(syntax, pointers));
  AccuracyOptions options;
  for (const Argument &argument : arguments)
    if (argument.kind == Argument::Kind::Positional)
      AOE_CHECK(storeJob(argument.spelling, jobs, options));
  for (const Argument &argument : arguments)
    if (argument.kind == Argument::Kind::Flag)
      AOE_CHECK(storeAccuracyFlag(argument, options));
  if (options.printsHelp || options.printsVersion)
    return options;
  if (options.job.empty())
    return makeError("accuracy-command:needs-job", fmt::join(jobs, ", "));
  if (options.job == "compare" &&
      (options.target.empty() || options.golden.empty()))
    return makeError("accuracy-command:needs-two-paths");
  if (options.target.empty())
    return makeError("accuracy-command:needs-input", options.job);
  return options;
}

std::string renderAccuracyHelp(ArrayRef<StringRef> jobs, StringRef job) {
  std::string jobEntries, flagEntries;
  for (StringRef name : jobs)
    if (job.empty() || name == job)
      jobEntries += renderHelpEntry(
          name, message(fmt::format("accuracy-command:job.{}", name)));
  for (const AccuracyFlag &flag : accuracyFlags)
    if (flag.belongsTo(job))
      flagEntries += renderHelpEntry(
          flag.syntax, message(fmt::format("accuracy-command:flag.{}",
                                           flag.syntax.getName())));
  return message("accuracy-command:help", jobEntries, flagEntries);
}

} // namespace aoe::commands
