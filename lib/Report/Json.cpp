#include "aoe/Report/Result.h"

#include "aoe/Support/Error.h"
#include "aoe/Support/Text.h"

#include "llvm/Support/JSON.h"

namespace aoe::report {
namespace {

constexpr int formatVersion = 1;

class Writer : public llvm::json::OStream {
public:
  using OStream::OStream;

  void text(llvm::StringRef name, llvm::StringRef value) {
    attribute(name, toValidUtf8(value));
  }

  void texts(llvm::StringRef name, const std::vector<std::string> &values) {
    attributeArray(name, [&] {
      for (const std::string &entry : values)
        value(toValidUtf8(entry));
    });
  }

  /// To three places, without the noise of binary fractions.
  void fixed(llvm::StringRef name, double number) {
    attributeBegin(name);
    rawValue(fmt::format("{:.3f}", number));
    attributeEnd();
  }

  void time(llvm::StringRef name, double microseconds) {
    fixed(name, microseconds);
  }

  template <typename Entry>
  void list(llvm::StringRef name, const std::vector<Entry> &entries) {
    attributeArray(name, [&] {
      for (const Entry &entry : entries)
        object([&] { write(entry); });
    });
  }

  template <typename Entry>
  void member(llvm::StringRef name, const Entry &entry) {
    attributeObject(name, [&] { write(entry); });
  }

private:
  void write(const GraphSummary &graph) {
    text("name", graph.name);
    text("format", graph.format);
    attribute("operators", graph.operators);
    attribute("dynamic_operators", graph.dynamicOperators);
    attribute("opaque_operators", graph.opaqueOperators);
  }

  void write(const SearchSummary &search) {
    text("strategy", search.strategy);
    attribute("seed", search.seed);
    attribute("cut_short", search.isCutShort);
  }

  void write(const DynamicDim &dim) {
    text("symbol", dim.symbol);
    text("origin", dim.origin);
    attribute("operators", dim.operators);
    text("cause", dim.cause);
    text("fix", dim.fix);
  }

  void write(const TaskResult &task) {
    text("op", task.op);
    text("source_op", task.sourceOp);
    texts("names", task.names);
    attribute("count", task.count);
    texts("inputs", task.inputs);
    texts("fused_ops", task.fusedOps);
    text("key", task.key);
    text("status", task.status);
    text("source", task.source);
    text("delivery", task.delivery);
    text("delivery_reason", task.deliveryReason);
    text("note", task.note);
    text("bank_update", task.bankUpdate);
    time("baseline_us", task.baselineUs);
    time("best_us", task.bestUs);
    if (task.observedUs > 0)
      time("measured_us", task.observedUs / double(task.count));
    if (task.error > 0) {
      time("best_low_us", task.bestUs / (1 + task.error));
      time("best_high_us", task.bestUs * (1 + task.error));
    }
    if (!task.bottleneck.empty()) {
      text("bottleneck", task.bottleneck);
      fixed("flops", task.flops);
      fixed("bytes", task.bytes);
    }
    attribute("trials", task.trials);
    if (!task.progress.empty())
      attributeArray("progress", [&] {
        for (const auto &step : task.progress)
          object([&] {
            attribute("trial", step.first);
            time("best_us", step.second);
          });
      });
    attributeObject("schedule", [&] {
      for (const auto &[name, number] : task.schedule)
        attribute(toValidUtf8(name), number);
    });
  }

  void write(const Fusion &fusion) {
    text("pattern", fusion.pattern);
    texts("operators", fusion.operators);
    attribute("applied", fusion.isApplied);
    text("blocked_by", fusion.blocker);
    time("saving_us", fusion.savingUs);
    text("source", "predicted");
  }

  void write(const Suggestion &suggestion) {
    text("rule", suggestion.rule);
    texts("operators", suggestion.operators);
    attribute("applied", suggestion.isApplied());
    text("verdict", suggestion.verdict);
    time("saving_us", suggestion.savingUs);
    text("source", suggestion.source);
    text("message", suggestion.message);
  }

  void write(const PrecisionSummary &precision) {
    text("mode", precision.mode);
    list("hazards", precision.hazards);
    texts("keep_dtype", precision.keptNodes);
    text("keep_dtype_file", precision.keepDtypeFile);
  }

  void write(const Skipped &skipped) {
    text("source", skipped.source);
    text("reason", skipped.reason);
  }

  void write(const Gear &gear) {
    text("sizes", gear.sizes);
    attribute("calls", gear.calls);
    time("baseline_us", gear.baselineUs);
    time("best_us", gear.bestUs);
  }

  void write(const Coverage &coverage) {
    text("of", coverage.observedUs > 0 ? "measured time" : "calls");
    fixed("tunable", coverage.share);
    fixed("bankable", coverage.bankShare);
    time("measured_us", coverage.observedUs);
  }

  void write(const Total &total) {
    time("baseline_us", total.baselineUs);
    time("best_us", total.getBestUs());
    time("rewrites_us", total.rewritesUs);
    time("advice_us", total.adviceUs);
    text("source", total.source);
  }
};

} // namespace

std::string renderJson(const Result &result) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  Writer json(stream, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("format_version", formatVersion);
    json.text("target", result.target);
    json.text("basis", result.basis);
    json.member("graph", result.graph);
    json.member("search", result.search);
    json.member("total", result.total);
    json.member("coverage", result.coverage);
    json.texts("source_chips", result.chips);
    json.texts("bank_files", result.bankFiles);
    json.texts("environment", result.environment);
    json.text("atc_flags", result.atcFlags);
    json.list("warnings", result.warnings);
    json.list("skipped", result.skipped);
    json.list("gears", result.gears);
    json.list("gear_candidates", result.gearCandidates);
    json.list("dynamic_dims", result.dynamicDims);
    json.list("tasks", result.tasks);
    json.list("fusions", result.fusions);
    json.list("suggestions", result.suggestions);
    json.list("blocked", result.blocked);
    json.texts("checks", result.checks);
    json.text("optimized_model", result.modelFile);
    json.member("precision", result.precision);
  });
  return text + "\n";
}

} // namespace aoe::report
