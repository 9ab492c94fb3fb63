#include "Lite/Flow.h"

#include "Console.h"
#include "Delivery/ResultFile.h"
#include "Lite/ModelCheck.h"
#include "Lite/Sample.h"
#include "Lite/Settings.h"

#include "llvm/Support/Program.h"

using llvm::StringRef;

namespace aoe::commands {
namespace {

class LiteFlow {
public:
  LiteFlow(Job &job, const LiteConfig &rest) : job(job), rest(rest) {}

  ExitCode run() {
    if (!tuneAccurately() || reportIfError(writeFiles()))
      return ExitCode::Failure;
    explainGain();
    if (reportIfError(runPrograms()))
      return ExitCode::CannFailed;
    made.converterWords = converter.words;
    for (const ShellCommand &benchmark : benchmarks)
      made.benchmarkWords.push_back(benchmark.words);
    return reportIfError(writeResultFiles(job, *tuned, made))
               ? ExitCode::Failure
               : ExitCode::Success;
  }

private:
  /// The converter cannot keep single nodes in fp32, so the whole model takes
  /// the fastest mode that is accurate, unless the user has chosen one.
  bool tuneAccurately() {
    job.tuning.checksPrecision = false;
    bool hasV2 = !job.options.precisionModeV2.empty();
    std::vector<std::string> modes{hasV2 ? job.options.precisionModeV2
                                         : job.options.precisionMode};
    if (modes.front().empty())
      modes = {"force_fp16", "allow_fp32_to_fp16", "must_keep_origin_dtype"};
    for (const std::string &mode : modes) {
      if (modes.size() > 1)
        job.tuning.precisionMode = mode;
      if (!hasV2)
        job.options.given.set("precision_mode", mode);
      sample = {};
      tuned.reset();
      tuned = tuneModel(job);
      if (!tuned || reportIfError(chooseModel()) ||
          reportIfError(
              runLiteSample(job, *tuned, made.model).moveInto(sample)))
        return false;
      if (!explainAccuracy(nameLitePrecision(mode), mode == modes.back()))
        break;
    }
    return true;
  }

  /// Returns whether another mode is worth trying.
  bool explainAccuracy(StringRef mode, bool isLast) const {
    if (!sample.obstacle.empty()) {
      warn("lite:accuracy.unchecked", sample.obstacle);
      return false;
    }
    std::string text = std::isfinite(sample.error)
                           ? message("lite:accuracy.error", mode,
                                     100 * sample.error, 100 * tuned->tolerance)
                           : message("lite:accuracy.wrong", mode);
    if (sample.isAccurate)
      say(job.tuning.testData.empty() ? "lite:accuracy.on-random"
                                      : "lite:accuracy.on-data",
          text);
    else if (isLast)
      warn("lite:accuracy.missed", text);
    else
      note("lite:accuracy.next-mode", text);
    return !sample.isAccurate;
  }

  /// Takes the first of our models that the converter reads, or else the best.
  Error chooseModel() {
    if (tuned->result.graph.format != "onnx" || tuned->best.model.empty())
      return makeError("lite:not-onnx", job.source);
    std::optional<std::set<std::string>> problemsOfBest;
    for (const std::string &model : {tuned->best.model, tuned->result.modelFile,
                                     tuned->baseline.model, job.source}) {
      if (model.empty())
        continue;
      AOE_TRY(std::set<std::string> problems, findLiteProblems(model));
      if (problems.empty()) {
        made.model = model;
        if (problemsOfBest)
          note("lite:other-model", tuned->best.model, *problemsOfBest->begin(),
               model);
        return Error::success();
      }
      if (!problemsOfBest)
        problemsOfBest = problems;
    }
    made.model = tuned->best.model;
    for (const std::string &problem : *problemsOfBest)
      warn("lite:problem", made.model, problem);
    return Error::success();
  }

  Error writeFiles() {
    std::string folder = joinPath(job.tuning.report, "lite");
    AOE_CHECK(createFolder(folder));
    made.liteConfig = joinPath(folder, "config.ini");
    if (llvm::sys::fs::equivalent(made.liteConfig, job.options.liteConfig))
      return makeError("lite:would-overwrite", made.liteConfig);
    FlagList flags = tuned->best.flags;
    dropUnusedInputs(flags);
    AOE_CHECK(
        writeFile(made.liteConfig, completeLiteConfig(rest, flags).print()));
    StringRef given = job.options.output;
    given.consume_back(".mindir");
    given.consume_back(".ms");
    output = given.empty() ? joinPath(folder, "model") : given.str();
    // The converter makes no folder.
    AOE_CHECK(createFolder(llvm::sys::path::parent_path(makeAbsolute(output))));
    makeConverterCommand();
    return makeBenchmarkCommands(folder);
  }

  /// The converter removes them, and GE refuses a name that the graph lacks.
  void dropUnusedInputs(FlagList &flags) const {
    if (sample.unusedInputs.empty())
      return;
    warn("lite:unused-inputs", fmt::join(sample.unusedInputs, ", "));
    std::vector<StringRef> kept;
    for (StringRef entry : llvm::split(flags.get("input_shape"), ';'))
      // A gear has a size for each -1.
      if (auto [name, sizes] = entry.rsplit(':');
          !llvm::is_contained(sample.unusedInputs, name) ||
          (sizes.contains("-1") && !flags.get("dynamic_dims").empty()))
        kept.push_back(entry);
    flags.set("input_shape", llvm::join(kept, ";"));
  }

  void makeConverterCommand() {
    if (readsBanks(tuned->result.target))
      converter.variables.push_back("TUNE_BANK_PATH=" + job.tuning.bank);
    if (keepsWideIntegers())
      converter.variables.emplace_back("KEEP_ORIGIN_DTYPE=1");
    converter.add("fmk", "ONNX");
    converter.add("modelFile", made.model);
    converter.add("outputFile", output);
    converter.add("saveType", "MINDIR");
    converter.add("optimize", "ascend_oriented");
    converter.add("configFile", made.liteConfig);
    // This flag would read a range as its first number.
    if (!sample.isDynamic && !job.options.inputShape.empty())
      converter.add("inputShape", job.options.inputShape);
  }

  /// The benchmark either times a model or compares it, so there are two lines.
  Error makeBenchmarkCommands(StringRef folder) {
    ShellCommand timing{{"benchmark", "--modelFile=" + output + ".mindir"}};
    timing.add("device", "Ascend");
    if (std::vector<std::string> devices = splitList(job.options.devices);
        !devices.empty() && devices.front() != "none")
      timing.variables.push_back("ASCEND_DEVICE_ID=" + devices.front());
    addSampleShapes(sample, timing);
    benchmarks = {timing};
    if (!sample.obstacle.empty())
      return Error::success();
    if (Error error = checkComparable(sample, job.options.given)) {
      warn("lite:no-comparison", toString(std::move(error)));
      return Error::success();
    }
    return writeSampleFiles(sample, job.options.given, folder,
                            benchmarks.emplace_back(timing));
  }

  void explainGain() const {
    const report::Total &total = tuned->result.total;
    bool isTuned = made.model == tuned->best.model ||
                   made.model == tuned->result.modelFile;
    double savingUs = isTuned ? total.baselineUs - total.getBestUs()
                              : tuned->unchangedSavingUs;
    std::string page =
        quoteForShell(joinPath(job.tuning.report, "report.html"));
    if (sample.isDynamic && !(total.baselineUs > 0))
      warn("lite:no-shapes", page);
    else
      say("lite:gain", tuned->result.target, total.baselineUs,
          total.baselineUs - savingUs,
          message("aoe-command:times." + total.source), page);
    say(made.model == job.source ? "lite:files.source" : "lite:files.ours",
        quoteForShell(made.model), quoteForShell(made.liteConfig));
  }

  Error runPrograms() {
    llvm::ErrorOr<std::string> program =
        llvm::sys::findProgramByName("converter_lite");
    if (!program || job.options.atcProgram == "none") {
      say("lite:convert.line", converter.str());
      printBenchmarks();
      return Error::success();
    }
    AOE_CHECK(runAnnounced(converter, *program));
    AOE_TRY(made.mindirFile, findConvertedModel());
    for (ShellCommand &benchmark : benchmarks)
      benchmark.words[1] = "--modelFile=" + made.mindirFile;
    program = llvm::sys::findProgramByName("benchmark");
    if (!program || job.options.devices == "none") {
      printBenchmarks();
      return Error::success();
    }
    for (const ShellCommand &benchmark : benchmarks)
      AOE_CHECK(runAnnounced(benchmark, *program));
    return Error::success();
  }

  /// A large model has another name. The other file may be from an earlier run.
  Expected<std::string> findConvertedModel() const {
    std::string newest;
    llvm::sys::TimePoint<> latest;
    for (const char *suffix : {".mindir", "_graph.mindir"})
      if (llvm::sys::fs::file_status status;
          !llvm::sys::fs::status(output + suffix, status) &&
          status.getLastModificationTime() > latest) {
        newest = output + suffix;
        latest = status.getLastModificationTime();
      }
    if (newest.empty())
      return makeError("lite:no-mindir", output + ".mindir");
    return newest;
  }

  static Error runAnnounced(const ShellCommand &command, StringRef program) {
    say("lite:running", command.str());
    llvm::outs().flush();
    return command.run(program);
  }

  void printBenchmarks() const {
    say("lite:benchmark.time", benchmarks.front().str());
    if (benchmarks.size() > 1)
      say("lite:benchmark.compare", benchmarks.back().str());
  }

  Job &job;
  const LiteConfig &rest;
  std::optional<TunedModel> tuned;
  LiteSample sample;
  Deliverables made;
  /// The converted model's path, without its suffix.
  std::string output;
  ShellCommand converter{{"converter_lite"}};
  std::vector<ShellCommand> benchmarks;
};

} // namespace

ExitCode tuneForLite(Job &job, const LiteConfig &rest) {
  return LiteFlow(job, rest).run();
}

} // namespace aoe::commands
