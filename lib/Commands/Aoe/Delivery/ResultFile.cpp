#include "Delivery/ResultFile.h"

#include "JsonFile.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace aoe::commands {

static std::string escapeForMake(StringRef file) {
  std::string escaped;
  for (char letter : makeAbsolute(file)) {
    if (letter == '$' || letter == ' ' || letter == '#')
      escaped += letter == '$' ? '$' : '\\';
    escaped += letter;
  }
  return escaped;
}

static Error writeDependencies(const Job &job, const TunedModel &tuned) {
  std::vector<std::string> files = tuned.sourceWeights;
  files.push_back(job.source);
  for (const std::string &folder :
       {job.source, job.tuning.testData, job.options.wishes.calibration})
    if (fs::is_directory(folder)) {
      AOE_TRY(std::vector<std::string> names, listFiles(folder));
      for (const std::string &name : names)
        files.push_back(joinPath(folder, name));
    }
  for (const GivenFlag &flag : job.options.given)
    if (flag.namesFile())
      files.push_back(flag.value);
  std::erase_if(files, [](StringRef file) { return !fs::exists(file); });
  return writeFile(job.options.dependencyFile,
                   fmt::format("{}: {}\n",
                               escapeForMake(job.options.resultFile),
                               llvm::join(llvm::map_range(files, escapeForMake),
                                          " \\\n  ")));
}

static void writeLiteMembers(llvm::json::OStream &out,
                             const Deliverables &made) {
  out.attribute("config", toValidUtf8(made.liteConfig));
  out.attribute("converter", toJsonArray(made.converterWords));
  out.attribute("mindir", toValidUtf8(made.mindirFile));
  out.attributeArray("benchmarks", [&] {
    for (const std::vector<std::string> &words : made.benchmarkWords)
      out.value(toJsonArray(words));
  });
}

Error writeResultFiles(const Job &job, const TunedModel &tuned,
                       const Deliverables &made) {
  if (job.options.resultFile.empty())
    return Error::success();
  if (!job.options.dependencyFile.empty())
    AOE_CHECK(writeDependencies(job, tuned));
  return writeJsonObject(job.options.resultFile, [&](llvm::json::OStream &out) {
    out.attribute("model", toValidUtf8(made.model));
    out.attribute("atc", toJsonArray(made.atcWords));
    out.attribute("om", toValidUtf8(made.omFile));
    out.attribute("deploy_folder", toValidUtf8(made.deployFolder));
    if (!made.liteConfig.empty())
      out.attributeObject("lite", [&] { writeLiteMembers(out, made); });
    out.attribute("bank", toValidUtf8(job.tuning.bank));
    out.attribute("opat_file", tuned.opatFile);
    out.attribute("tune_ops_file", toValidUtf8(made.tuneOpsFile));
    out.attribute("unchanged_saving_us",
                  std::max(0.0, tuned.unchangedSavingUs));
    out.attribute("report_folder", toValidUtf8(job.tuning.report));
    out.attributeBegin("report");
    report::writeJson(out, tuned.result);
    out.attributeEnd();
  });
}

} // namespace aoe::commands
