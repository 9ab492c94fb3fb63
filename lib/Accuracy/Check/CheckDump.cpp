// `aoe-accuracy check`: judges each call of a dump by itself.

#include "Recomputer.h"
#include "Rounding.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Progress.h"

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/Parallel.h"

using llvm::StringRef;

namespace aoe::accuracy {
namespace {

using report::Kind;

constexpr report::HeadingMaker makeCheckHeading{"accuracy-check:label."};

report::Value spellCheckWord(StringRef family, StringRef word) {
  return report::Value::enumerated(
      word.str(), message(fmt::format("accuracy-check:{}.{}", family, word)));
}

/// Only small calls run at the same time, so that memory stays bounded.
std::vector<Judgement> judgeCalls(const Recomputer &recomputer,
                                  llvm::ArrayRef<const Call *> calls) {
  constexpr double mostSharedElements = 1 << 19;
  std::vector<Judgement> judgements(calls.size());
  Phase phase(message("accuracy-check:recomputing"), int64_t(calls.size()));
  auto judge = [&](size_t index) {
    judgements[index] = recomputer.judge(*calls[index]);
    phase.advance();
  };
  std::vector<size_t> small, large;
  for (auto [index, call] : llvm::enumerate(calls)) {
    auto isLarge = [&](const Leaf &leaf) {
      return countElements(leaf) > mostSharedElements;
    };
    (llvm::any_of(call->leaves, isLarge) ? large : small).push_back(index);
  }
  llvm::parallelForEach(small, judge);
  llvm::for_each(large, judge);
  return judgements;
}

class DumpChecker {
public:
  explicit DumpChecker(const Request &request) : request(request) {}

  Expected<Analysis> run() {
    AOE_TRY(std::vector<DumpPlace> places,
            selectDumps(request.target, request));
    analysis.title = message("accuracy-check:title", request.target);
    for (const DumpPlace &place : places) {
      AOE_TRY(std::unique_ptr<Dump> dump, readDump(place));
      llvm::append_range(analysis.warnings, dump->warnings);
      if (dump->mode == Dump::Mode::Tensors)
        checkCalls(*dump);
      else
        analysis.warnings.push_back(
            message("accuracy-check:skipped", place.file));
    }
    if (allCalls.rows.empty())
      return makeError("accuracy-check:only-statistics", request.target);
    std::string path = joinPath(request.output, "check_result.csv");
    AOE_CHECK(writeFile(path, renderCsv(allCalls)));
    analysis.nextSteps.push_back({makeCheckHeading("table"), path});
    finish();
    return std::move(analysis);
  }

private:
  struct Coverage {
    int64_t calls = 0, checked = 0;
  };
  struct Gap {
    int64_t calls = 0;
    std::string first, problem;
  };

  void checkCalls(const Dump &dump) {
    Recomputer recomputer(dump, context, {1 << 24, 0x1p35});
    std::vector<const Call *> calls;
    for (const Call &call : dump.calls)
      if (!recomputer.hasInnerCalls(call) || recomputer.findSite(call))
        calls.push_back(&call);
    std::vector<Judgement> judgements = judgeCalls(recomputer, calls);
    bool isPlotted = errors.empty() || analysis.faults.empty();
    if (isPlotted)
      errors.clear();
    llvm::DenseSet<const Call *> guiltySites;
    bool hasApis = !llvm::all_of(dump.calls, std::mem_fn(&Call::isModule));
    for (auto [call, judgement] : llvm::zip(calls, judgements)) {
      if (judgement.isWrong() && judgement.isGuess)
        judgement.obstacle =
            call->direction == Call::Direction::ParameterGradients
                ? "accumulated"
                : "no-settings";
      // Beside APIs, a module is only a second chance.
      if (hasApis && call->isModule && !judgement.isChecked() &&
          judgement.problem.empty() && judgement.obstacle != "accumulated")
        continue;
      record(dump, *call, judgement);
      // A wrong forward call spoils its own gradients.
      bool isFault = judgement.isWrong() &&
                     guiltySites.insert(recomputer.findSite(*call)).second;
      if (isFault)
        analysis.faults.push_back(recomputer.explain(
            *call, judgement, analysis.faults.size() < mostSearchedFaults));
      if (isPlotted && judgement.isChecked())
        errors.push_back(
            {call->name.str(), judgement.score.getRelativeError(), isFault});
    }
  }

  void record(const Dump &dump, const Call &call, const Judgement &judgement) {
    bool isForward = call.direction == Call::Direction::Forward;
    Coverage &coverage = isForward ? forward : backward;
    coverage.calls += judgement.obstacle != "no-result";
    coverage.checked += judgement.isChecked();
    partialCalls += judgement.isPartial;
    std::vector<report::Value> &row = allCalls.rows.emplace_back();
    row = {dump.place.describe(), call.name};
    if (judgement.isChecked()) {
      const Score &score = judgement.score;
      row.insert(
          row.end(),
          {spellCheckWord("verdict", judgement.isWrong() ? "wrong" : "right"),
           {},
           score.result->name,
           std::min(score.getRelativeError(), 1e30),
           std::min(score.getSeverity(), 1e30),
           score.judgeAsMsprobe()});
      return;
    }
    row.insert(row.end(), {spellCheckWord("verdict", "unchecked"),
                           spellCheckWord("obstacle", judgement.obstacle)});
    row.resize(allCalls.columns.size());
    std::string api = (call.isModule ? call.getOperator() : call.callee).str();
    Gap &gap = gaps[{!isForward, api + (isForward ? "" : ".backward"),
                     judgement.obstacle}];
    if (gap.calls++ == 0)
      gap = {1, call.name.str(), judgement.problem};
    unreadCalls += !judgement.problem.empty();
  }

  void finish() {
    int64_t checked = forward.checked + backward.checked;
    analysis.isInconclusive = checked == 0;
    analysis.allClear = checked == 0
                            ? message("accuracy-check:nothing-checked")
                            : message("accuracy-check:no-fault", checked);
    double share = ratio(forward.checked, std::max<int64_t>(forward.calls, 1));
    analysis.summary.push_back(message(
        "accuracy-check:coverage", forward.checked, forward.calls,
        std::floor(share * 1000) / 10, backward.checked, backward.calls));
    if (partialCalls > 0)
      analysis.warnings.push_back(
          message("accuracy-check:partial", partialCalls));
    if (unreadCalls > 0)
      analysis.warnings.push_back(
          message("accuracy-check:unread", unreadCalls));
    for (auto [key, count] : {std::pair("forward_calls", forward.calls),
                              {"checked_forward_calls", forward.checked},
                              {"backward_calls", backward.calls},
                              {"checked_backward_calls", backward.checked}})
      analysis.facts.push_back({{key, "", Kind::Count}, count});
    analysis.facts.push_back({{"coverage", "", Kind::Share}, share});
    report::Table unchecked{.key = "unchecked",
                            .title = message("accuracy-check:unchecked"),
                            .columns = {makeCheckHeading("api"),
                                        makeCheckHeading("calls", Kind::Count),
                                        makeCheckHeading("reason"),
                                        makeCheckHeading("first"),
                                        makeCheckHeading("problem")}};
    for (const auto &[key, gap] : gaps)
      unchecked.rows.push_back({std::get<1>(key), gap.calls,
                                spellCheckWord("obstacle", std::get<2>(key)),
                                gap.first, gap.problem});
    analysis.sections = {plotErrors(errors), unchecked};
  }

  const Request &request;
  mlir::MLIRContext context;
  Analysis analysis;
  /// Of the dump with the first fault.
  std::vector<ErrorPoint> errors;
  Coverage forward, backward;
  int64_t partialCalls = 0, unreadCalls = 0;
  /// Forward calls come first. Then they are sorted by API and obstacle.
  std::map<std::tuple<bool, std::string, StringRef>, Gap> gaps;
  report::Table allCalls{
      .key = "calls",
      .columns = {makeCheckHeading("place"), makeCheckHeading("name"),
                  makeCheckHeading("verdict"), makeCheckHeading("reason"),
                  makeCheckHeading("result"),
                  makeCheckHeading("relative_error", Kind::Number),
                  makeCheckHeading("severity", Kind::Number),
                  makeCheckHeading("msprobe_verdict")}};
};

} // namespace

Expected<Analysis> checkDump(const Request &request) {
  return DumpChecker(request).run();
}

} // namespace aoe::accuracy
