#include "Delivery/Plans.h"

#include "Console.h"
#include "Delivery/Caveats.h"

#include "aoe/Reference/Interpreter.h"
#include "aoe/Support/Progress.h"
#include "aoe/Target/Ascend/Chips/Chip.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace aoe::commands {

std::string nameDeployFolder(const Job &job) {
  return job.options.output + "_deploy";
}

static std::string nameOutput(const Job &job) {
  return job.options.output.empty() ? joinPath(job.tuning.report, "tuned")
                                    : job.options.output;
}

static bool maySearch(const Job &job) {
  return job.options.wishes.compilations > 0 && job.tuning.servers.empty() &&
         job.options.deviceResults.empty();
}

bool searchesOnDevice(const Job &job, const CannPrograms &programs) {
  return maySearch(job) && !programs.atc.empty() && job.tuning.device != "none";
}

static plan::Settings listBaselineFlags(const TunedModel &tuned) {
  plan::Settings flags;
  for (const GivenFlag &flag : tuned.baseline.flags) {
    StringRef name = flag.getName();
    bool isDropped =
        llvm::is_contained(bankFlags, name) && !readsBanks(tuned.result.target);
    if (tuned.isForHost() ? name == "threads"
                          : flag.declaration->reachesAtc() && !isDropped)
      flags.set({name.str(), flag.value, flag.namesFile()});
  }
  return flags;
}

static plan::CannTuner describeCannTuner(const Job &job,
                                         StringRef tuneOpsFile) {
  plan::CannTuner tuner{nameCannAoe(), tuneOpsFile.str(), {"--job_type=2"}};
  FlagList own;
  // The search chooses the device.
  for (const GivenFlag &flag : job.options.given)
    if (!flag.declaration->reachesAtc() && flag.getName() != "device")
      own.set(flag.getName(), flag.value);
  llvm::append_range(tuner.words, spellCannAoeFlags(own));
  for (const AoeFlag &flag : listAoeFlags())
    if (flag.reachesAtc() && flag.reachesCannAoe)
      tuner.sharedFlags.push_back(flag.syntax.getName().str());
  return tuner;
}

static plan::Subject describeSubject(const Job &job, TunedModel &tuned,
                                     StringRef tuneOpsFile) {
  plan::Subject subject{
      .sourceFile = job.source,
      .isOperatorList = tuned.best.model.empty(),
      .output = nameOutput(job),
      .source = tuned.source ? *tuned.source : *tuned.prepared,
      .prepared = *tuned.prepared,
      .tuned = tuned.session->getModule(),
      .tuning = job.tuning,
      .wishes = job.options.wishes,
      .baseline = {{tuned.baseline.model, tuned.baseline.weights},
                   listBaselineFlags(tuned)},
      .unchangedSavingUs = std::max(0.0, tuned.unchangedSavingUs),
      .cannTuner = describeCannTuner(job, tuneOpsFile)};
  subject.wishes.goal.tolerance = tuned.tolerance;
  if (tuned.best.model != tuned.baseline.model)
    subject.exported = {tuned.best.model, tuned.best.weights};
  if (StringRef list = tuned.best.flags.get("keep_dtype");
      list != tuned.baseline.flags.get("keep_dtype"))
    subject.keepDtypeFile = list;
  return subject;
}

Expected<Plans> Plans::make(const Job &job, TunedModel &tuned,
                            StringRef tuneOpsFile) {
  Plans plans(job, tuned);
  AOE_TRY(plans.planner,
          plan::Planner::create(describeSubject(job, tuned, tuneOpsFile),
                                tuned.result));
  for (const std::string &fault : plans.planner->listFlagFaults())
    warn("aoe-command:flag-fault", fault);
  AOE_CHECK(plans.takeEarlierResults());
  AOE_CHECK(plans.writeReport());
  return plans;
}

Error Plans::takeEarlierResults() {
  if (!job->options.deviceResults.empty())
    return planner->takeResults(job->options.deviceResults);
  // The host is always measured again, because that takes only seconds.
  if (!job->tuning.readsBank || job->tuning.retunes || tuned->isForHost())
    return Error::success();
  // The folder may be from other flags, and is then about to be replaced.
  std::string file = joinPath(nameDeployFolder(*job), plan::resultsFileName);
  if (!job->options.output.empty() && fs::exists(file) &&
      !llvm::errorToBool(planner->takeResults(file))) {
    note("aoe-command:results-from-folder", file);
    return Error::success();
  }
  Expected<bool> isBanked = planner->takeBankedResults();
  if (!isBanked)
    warn("aoe-command:banked-results-ignored", toString(isBanked.takeError()));
  else if (*isBanked)
    note("aoe-command:results-from-bank");
  return Error::success();
}

Error Plans::writeReport() const {
  const std::string &folder = job->tuning.report;
  AOE_CHECK(writeFile(joinPath(folder, "result.json"),
                      report::renderJson(tuned->result)));
  return writeFile(joinPath(folder, "report.html"),
                   report::renderHtml(tuned->result));
}

Error Plans::writeFolder(const std::string &folder) {
  AOE_CHECK(planner->writeDeployFolder(folder));
  tuned->result.deployFolder = folder;
  return writeReport();
}

Expected<Plans::Outcome> Plans::search(const std::string &folder,
                                       ShellCommand command) {
  std::string results = joinPath(folder, plan::resultsFileName);
  std::ignore = fs::remove(results);
  // The search reports its progress only in English.
  if (!job->tuning.showsProgress || getLanguage() != Language::English ||
      tuned->isForHost())
    command.words.emplace_back("--quiet");
  llvm::outs().flush();
  AOE_TRY(int status, command.runForStatus(command.words.front()));
  if (!fs::exists(results)) {
    warn("aoe-command:search.not-run", command.words.front(), status);
    return Outcome::NotRun;
  }
  AOE_CHECK(planner->takeResults(results));
  AOE_CHECK(writeReport());
  if (status == 0)
    return Outcome::Won;
  return llvm::all_of(tuned->result.plans,
                      [](const report::Plan &plan) {
                        return plan.status != "ok" && plan.status != "wrong";
                      })
             ? Outcome::NothingBuilt
             : Outcome::GoalMissed;
}

Expected<Plans::Outcome> Plans::searchOnDevice(const CannPrograms &programs) {
  const std::string &folder = tuned->result.deployFolder;
  // The search works in its own folder.
  ShellCommand command{{makeAbsolute(joinPath(folder, "run.sh"))}};
  command.add("atc", makeAbsolute(programs.atc));
  if (job->tuning.device != automaticDevice)
    command.add("device", job->tuning.device);
  if (fs::can_execute(nameCannAoe()))
    command.add("cann-aoe", makeAbsolute(nameCannAoe()));
  say("aoe-command:search.running", quoteForShell(folder));
  return search(folder, command);
}

Error Plans::searchOnHost() {
  const report::Result &result = tuned->result;
  if (!maySearch(*job) || !(result.plans.front().timeUs > 0) ||
      !llvm::all_of(tuned->sourceWeights,
                    [](StringRef file) { return fs::exists(file); }))
    return Error::success();
  if (Error error =
          checkRunnable(*tuned->prepared->getOps<ascend::Graph>().begin())) {
    warn("aoe-command:search.not-runnable", toString(std::move(error)));
    return Error::success();
  }
  std::string folder = joinPath(job->tuning.report, "search");
  AOE_CHECK(planner->writeDeployFolder(folder));
  ShellCommand command{{makeAbsolute(joinPath(folder, "run.sh"))}};
  command.add("aoe-run", makeAbsolute(findSiblingProgram("aoe-run")));
  Phase phase(message("aoe-command:search.measuring"));
  AOE_TRY(Outcome outcome, search(folder, command));
  const report::Plan &baseline = result.plans.front();
  if (outcome == Outcome::NothingBuilt && baseline.source != "measured")
    return makeError("aoe-command:search.nothing-ran",
                     StringRef(baseline.log).split('\n').first,
                     joinPath(job->tuning.report, "report.html"));
  return Error::success();
}

Expected<std::string> Plans::copyWinner() const {
  const std::string &folder = tuned->result.deployFolder;
  std::string winner = joinPath(folder, planner->getWinnerFile());
  // For a model with shape ranges, ATC adds the platform to the name.
  StringRef suffix = llvm::sys::path::filename(winner);
  std::string copy = job->options.output +
                     (suffix.consume_front("tuned") ? suffix : ".om").str();
  AOE_TRY(auto file, readFile(winner));
  AOE_CHECK(writeFile(copy, file->getBuffer()));
  return copy;
}

void Plans::printCaveats() const {
  const report::Result &result = tuned->result;
  const report::Plan *chosen = report::findChosenPlan(result);
  if (!chosen)
    return;
  // The short summary leaves this out, but here the times are only a guess.
  if (const npu::Chip *chip = npu::findChip(result.target);
      chosen->source == "predicted" && !tuned->isForHost() &&
      (!chip || (!chip->pricedFrom.empty() && chip->modelsFrom != chip->name)))
    printLines(llvm::errs(), message("aoe-command:note", result.basis));
  if (!tuned->isSourceCompilable && !tuned->isForHost() &&
      !tuned->baseline.model.empty())
    note("aoe-command:baseline-is-export", tuned->baseline.model);
  // The warnings have named the causes of a doubt.
  if (!chosen->miss.empty() && chosen->miss != message("plans:miss.doubt"))
    warn("aoe-command:goal-missed", chosen->name, chosen->miss);
  warnOfFailedPlans(result);
  explainUnusedOptions(job->options, result, *chosen);
}

std::string Plans::getChosenModel() const {
  return planner->getChosenBuild().model.path;
}

Error Plans::buildChosenOperators() const {
  std::string script = planner->getChosenBuild().operatorScript;
  return script.empty() ? Error::success() : ShellCommand{{script}}.run(script);
}

ShellCommand Plans::makeChosenCommand() const {
  plan::Build build = planner->getChosenBuild();
  FlagList flags = tuned->baseline.flags;
  for (const plan::Setting &flag : build.flags)
    flags.set(flag.name, flag.value);
  // A bank without records is passed too, because CANN's tuner may fill it.
  bool hasLost = build.bank.empty() &&
                 std::ranges::count(tuned->result.planOptions, "bank",
                                    &report::PlanOption::name) > 0;
  if (!build.bank.empty() && build.bank != job->tuning.bank) {
    flags.set("op_bank_path", build.bank);
    build.environment.set({"TUNE_BANK_PATH", build.bank});
  } else if (!hasLost && job->options.bankFolder.empty()) {
    flags.set("op_bank_path", job->tuning.bank);
  }
  bool isList = build.model.path.empty();
  ShellCommand command =
      makeAtcCommand(flags, isList ? job->source : build.model.path, isList,
                     nameOutput(*job), tuned->result.target);
  command.variables = build.environment.spell("");
  return command;
}

ShellCommand Plans::makeHostCommand() const {
  plan::Build build = planner->getChosenBuild();
  ShellCommand command{{"aoe-run", build.model.path}};
  command.add("bank", build.bank.empty() ? noFolder : build.bank);
  llvm::append_range(command.words, build.flags.spell("--"));
  return command;
}

} // namespace aoe::commands
