#include "Job/Folders.h"

#include "Console.h"

#include "aoe/Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace aoe::commands {

static Expected<std::string> createDefaultBank() {
  std::string folder;
  llvm::SmallString<256> home;
  if (std::string cache = getVariable("ASCEND_CACHE_PATH"); !cache.empty())
    folder = joinPath(cache, "aoe_data");
  else if (path::home_directory(home) && !home.empty())
    folder = joinPath(home, "Ascend/latest/data/aoe/custom/op");
  else
    return makeError("aoe-command:no-home");
  if (Error error = createFolder(folder))
    return makeError("aoe-command:no-default-bank", toString(std::move(error)));
  return folder;
}

static Expected<std::string> chooseBank(const AoeOptions &options) {
  std::string origin = "TUNE_BANK_PATH", folder = getVariable(origin);
  if (!folder.empty()) {
    if (!options.bankFolder.empty() &&
        !fs::equivalent(folder, options.bankFolder))
      warn("aoe-command:bank-overridden");
  } else if (!options.bankFolder.empty()) {
    origin = "--op_bank_path";
    folder = options.bankFolder;
  } else {
    origin = message("aoe-command:default-bank");
    AOE_TRY(folder, createDefaultBank());
  }
  if (!fs::is_directory(folder))
    return makeError("aoe-command:bank-is-no-folder", origin, folder);
  if (!fs::can_write(folder))
    return makeError("aoe-command:bank-is-read-only", origin, folder);
  // The pipeline would take that name to mean no bank.
  return folder == noFolder ? "./" + folder : folder;
}

static std::string hashText(StringRef text) {
  return fmt::format("{:08x}", uint32_t(llvm::xxh3_64bits(text)));
}

/// Each source has its own workspace, with a name that ATC accepts in a path.
static std::string findWorkspace(StringRef source) {
  llvm::SmallString<256> real;
  std::ignore = fs::real_path(source, real);
  StringRef stem = path::stem(real);
  if (stem == "model")
    stem = path::filename(path::parent_path(real));
  std::string name = stem.take_front(64).str();
  std::ranges::replace_if(
      name, [](char letter) { return !llvm::isAlnum(letter) && letter != '-'; },
      '_');
  return fmt::format("aoe_workspace/{}_{}", name, hashText(real));
}

static bool hasRewrittenModel(StringRef workspace) {
  std::error_code code;
  for (fs::directory_iterator entry(workspace, code), end;
       !code && entry != end; entry.increment(code))
    if (path::filename(entry->path()).starts_with("job1_") &&
        fs::exists(joinPath(entry->path(), "optimized.onnx")))
      return true;
  return false;
}

/// Each set of flags has its own folder, because another run may be using its
/// files, or the user may have saved its atc line.
static std::string nameReportFolder(const Job &job) {
  std::string settings = job.tuning.bank;
  for (const GivenFlag &flag : job.options.given)
    if (!llvm::is_contained({"log", "progress_bar", "reload", "device_results"},
                            flag.getName()))
      settings += fmt::format("\n{}={}", flag.getName(), flag.value);
  return fmt::format("job{}_{}",
                     int(job.options.jobType.value_or(JobType::Operators)),
                     hashText(settings));
}

/// Lets job 2 find the report of job 1. Tuning does not need the link, so the
/// working folder may be read-only.
static void linkReportFolder(StringRef folder, StringRef link) {
  if (!llvm::errorToBool(createFolder(path::parent_path(link))))
    std::ignore = fs::create_link(makeAbsolute(folder), link);
}

Error chooseFolders(Job &job) {
  AOE_TRY(job.tuning.bank, chooseBank(job.options));
  std::string workspace = findWorkspace(job.source);
  std::string usual = joinPath(workspace, nameReportFolder(job));
  const std::string &given = job.options.reportFolder;
  job.tuning.report = given.empty() ? usual : given;
  if (!given.empty() && job.options.jobType == JobType::Subgraphs)
    linkReportFolder(given, usual);
  if (!job.tuning.rewrites && hasRewrittenModel(workspace)) {
    job.tuning.rewrites = true;
    note("aoe-command:rewrites-again", workspace);
  }
  return Error::success();
}

} // namespace aoe::commands
