#include "Job/TuneOpsFile.h"

#include "Console.h"

#include "aoe/Support/Json.h"
#include "aoe/Support/TextFile.h"

using llvm::StringRef;

namespace aoe::commands {

static Error readTuneOps(StringRef text, PipelineOptions &tuning) {
  AOE_TRY(llvm::json::Value value, parseShallowJson(text));
  const llvm::json::Object *lists = value.getAsObject();
  if (!lists)
    return makeError("aoe-command:tune-ops.no-object");
  size_t count = 0;
  for (const auto &[key, list] : *lists) {
    if (key != "tune_ops_name" && key != "tune_ops_type") {
      warn("aoe-command:tune-ops.unknown-key", StringRef(key));
      continue;
    }
    std::vector<std::string> words;
    llvm::json::Path::Root root;
    if (!fromJSON(list, words, root))
      return makeError("aoe-command:tune-ops.no-list", StringRef(key));
    count += words.size();
    llvm::append_range(
        key == "tune_ops_name" ? tuning.tuneNames : tuning.tuneTypes, words);
  }
  return count > 0 ? Error::success() : makeError("aoe-command:tune-ops.empty");
}

Error readTuneOpsFile(Job &job) {
  const std::string &path = job.options.tuneOpsFile;
  if (path.empty())
    return Error::success();
  AOE_TRY(std::string text, readTextFile(path));
  Error error = readTuneOps(text, job.tuning);
  return inContext(path, std::move(error));
}

} // namespace aoe::commands
