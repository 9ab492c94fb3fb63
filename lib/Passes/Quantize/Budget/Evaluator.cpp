// Lets the user's own command judge a model.

#include "../Preparation.h"
#include "Accuracy.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Progress.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace aoe::ascend;
namespace fs = llvm::sys::fs;

namespace aoe::quantize {

/// The last word of the output, so that "top-1: 88.8%" gives 88.8.
static std::optional<double> parseScore(StringRef output) {
  StringRef text = output.rtrim().rtrim("%");
  double score = 0;
  if (text.substr(text.find_last_of(" \t\r\n:=") + 1).getAsDouble(score) ||
      !std::isfinite(score))
    return std::nullopt;
  return score;
}

Expected<double> runEvaluator(Graph graph, const Choice &choice,
                              const Target &target,
                              const QuantizeOptions &options) {
  Phase phase(message("quantize:phase.checking", choice.size()));
  GraphCopy copy(graph);
  for (const Candidate *candidate : choice) {
    AOE_TRY(Layer layer, copy.findLayer(candidate->layer));
    AOE_CHECK(replaceByDeployChain(layer, candidate->int8).takeError());
  }
  SmallString<128> folder;
  AOE_CHECK(llvm::errorCodeToError(
      fs::createUniqueDirectory("aoe-quantize", folder)));
  llvm::scope_exit removeFolder(
      [&] { std::ignore = fs::remove_directories(folder); });
  std::string prefix = joinPath(folder, "trial");
  std::string printout = joinPath(folder, "score.txt");
  AOE_TRY(CannVersion cann, CannVersion::parse(options.cannVersion));
  AOE_CHECK(writeInt8Models(copy.graph, prefix, target, cann).takeError());

  // The path is an argument of the shell, so none of its characters is special.
  std::string script = StringRef(options.evaluator).trim().str() + " \"$1\"";
  int status = llvm::sys::ExecuteAndWait(
      "/bin/sh", {"sh", "-c", script, "sh", getFakeQuantModelPath(prefix)},
      std::nullopt, {std::nullopt, StringRef(printout), std::nullopt});
  if (status != 0)
    return makeError("quantize:evaluator-failed", options.evaluator, status);
  AOE_TRY(auto file, readFile(printout));
  if (std::optional<double> score = parseScore(file->getBuffer()))
    return *score;
  constexpr size_t shownBytes = 80;
  return makeError(
      "quantize:no-score", options.evaluator,
      toValidUtf8(file->getBuffer().rtrim().take_back(shownBytes)));
}

} // namespace aoe::quantize
