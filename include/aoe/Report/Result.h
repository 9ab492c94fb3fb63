// A run's findings as plain data. docs/report.md says what each field means.

#ifndef AOE_REPORT_RESULT_H
#define AOE_REPORT_RESULT_H

#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace aoe::report {

struct GraphSummary {
  std::string name, format;
  int64_t operators = 0, dynamicOperators = 0, opaqueOperators = 0;
};

struct SearchSummary {
  std::string strategy;
  uint64_t seed = 0;
  bool isCutShort = false;
};

struct DynamicDim {
  std::string symbol, origin, cause;
  int64_t operators = 0;
  std::string fix;
};

struct TaskResult {
  std::string op, sourceOp, key;
  /// One for each place where the task occurs.
  std::vector<std::string> names;
  std::vector<std::string> inputs, fusedOps;
  std::string status, source, delivery, deliveryReason, note;
  double baselineUs = 0, bestUs = 0;
  int64_t count = 0, trials = 0;
  /// What a profile measured for all `count` calls; 0 without one.
  double observedUs = 0;
  std::map<std::string, int64_t> schedule;
  /// Empty where the target cannot explain its prediction.
  std::string bottleneck;
  /// Nine in ten measurements are within a factor of one plus this; 0 for one.
  double error = 0;
  double flops = 0, bytes = 0;
  /// The default's time, and each better one that a measured trial found.
  std::vector<std::pair<int64_t, double>> progress;
  /// "add", "update", "keep" or "none".
  std::string bankUpdate;

  bool isTimed() const { return baselineUs > 0; }
};

struct Fusion {
  std::string pattern;
  std::vector<std::string> operators;
  double savingUs = 0;
  bool isApplied = false;
  /// Why it was not applied, where a rule has said.
  std::string blocker;
};

/// A box of a drawing. One without a label is an input.
struct SketchNode {
  std::string label, type;
  /// Earlier boxes.
  std::vector<int64_t> inputs;

  auto operator<=>(const SketchNode &) const = default;
};

using Sketch = std::vector<SketchNode>;

struct Suggestion {
  std::string rule;
  std::vector<std::string> operators;
  double savingUs = 0;
  std::string message;
  std::string verdict = "suggested", source = "predicted";
  Sketch before, after;

  bool isApplied() const { return verdict == "applied"; }
};

struct PrecisionSummary {
  std::string mode;
  std::vector<Suggestion> hazards;
  std::vector<std::string> keptNodes;
  std::string keepDtypeFile;
};

struct Skipped {
  std::string source, reason;
};

struct Gear {
  std::string sizes;
  int64_t calls = 0;
  /// For one run.
  double baselineUs = 0, bestUs = 0;
};

/// How much of the workload the tasks that could be timed make up.
struct Coverage {
  double share = 0;
  /// The part whose schedules can reach the target's compiler.
  double bankShare = 0;
  /// The sum that a profile measured. Without one, shares are of kernel calls.
  double observedUs = 0;
};

struct Total {
  double baselineUs = 0, deliveredUs = 0, adviceUs = 0;
  std::string source;
  /// The part of the delivered saving that the optimised model brings.
  double rewritesUs = 0;

  double getBestUs() const { return baselineUs - deliveredUs; }
};

struct Result {
  std::string target, targetDescription, basis;
  GraphSummary graph;
  SearchSummary search;
  std::vector<DynamicDim> dynamicDims;
  std::vector<TaskResult> tasks;
  std::vector<Fusion> fusions;
  /// With those that were applied or undone, the largest saving first.
  std::vector<Suggestion> suggestions;
  std::vector<Suggestion> blocked;
  std::vector<std::string> checks;
  std::string modelFile;
  PrecisionSummary precision;
  Total total;
  std::vector<std::string> bankFiles, environment;
  /// The chips that the source may have run on.
  std::vector<std::string> chips;
  std::vector<Suggestion> warnings;
  std::vector<Skipped> skipped;
  std::vector<Gear> gears, gearCandidates;
  std::string atcFlags;
  Coverage coverage;
  /// The roofs of the roofline; 0 without one.
  double peakFlopsPerUs = 0, memoryBytesPerUs = 0;
};

std::string renderJson(const Result &result);

/// One page that loads nothing and runs no script.
std::string renderHtml(const Result &result);

/// A screenful for the terminal. `page` is where the rest is, or empty.
std::string renderSummary(const Result &result, llvm::StringRef page);

} // namespace aoe::report

#endif // AOE_REPORT_RESULT_H
