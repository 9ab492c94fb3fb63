// `aoe-accuracy compare` for two runs, each of any number of steps and ranks.

#include "Pairing.h"
#include "ResultTable.h"

#include "aoe/Support/Files.h"

#include "mlir/IR/MLIRContext.h"

#include <fmt/chrono.h>

using llvm::ArrayRef;
using llvm::StringRef;

namespace aoe::accuracy {
namespace {

using PlacePair = std::pair<DumpPlace, DumpPlace>;

/// A run with one step is compared with the other's one step, whatever their
/// numbers are. The same holds for ranks.
Expected<std::vector<PlacePair>> pairPlaces(const Request &request,
                                            Analysis &analysis) {
  AOE_TRY(std::vector<DumpPlace> ours, selectDumps(request.target, request));
  AOE_TRY(std::vector<DumpPlace> theirs, selectDumps(request.golden, request));
  auto isUniform = [&](auto field) {
    return llvm::all_equal(llvm::map_range(ours, std::mem_fn(field))) &&
           llvm::all_equal(llvm::map_range(theirs, std::mem_fn(field)));
  };
  bool ignoresStep = isUniform(&DumpPlace::step);
  bool ignoresRank = isUniform(&DumpPlace::rank);
  std::vector<PlacePair> pairs;
  auto warn = [&](const DumpPlace &place) {
    analysis.warnings.push_back(
        message("accuracy:compare.lone-dump", place.file));
  };
  for (const DumpPlace &place : ours) {
    auto partner = llvm::find_if(theirs, [&](const DumpPlace &other) {
      return (ignoresStep || other.step == place.step) &&
             (ignoresRank || other.rank.value_or(0) == place.rank.value_or(0));
    });
    if (partner == theirs.end()) {
      warn(place);
      continue;
    }
    pairs.emplace_back(place, *partner);
    theirs.erase(partner);
  }
  llvm::for_each(theirs, warn);
  if (pairs.empty())
    return makeError("accuracy:compare.no-common-dump", request.target,
                     request.golden);
  return pairs;
}

constexpr report::HeadingMaker makeCompareHeading{"accuracy:label."};

class RunComparer {
public:
  explicit RunComparer(const Request &request) : request(request) {}

  Expected<Analysis> run() {
    analysis.title =
        message("accuracy:compare.title", request.target, request.golden);
    AOE_TRY(maps, readNameMaps(request.maps));
    AOE_TRY(std::vector<PlacePair> pairs, pairPlaces(request, analysis));
    for (auto [index, pair] : llvm::enumerate(pairs))
      AOE_CHECK(comparePair(pair, nameTable(pairs, index)));
    if (pairedLeaves == 0)
      return makeError("accuracy:compare.nothing-paired", request.target,
                       request.golden);
    finish();
    return std::move(analysis);
  }

private:
  /// The order of faults: by step, and then by the collectives before them.
  using Moment = std::tuple<int64_t, int64_t, int64_t>;

  std::string nameTable(ArrayRef<PlacePair> pairs, size_t index) const {
    const DumpPlace &place = pairs[index].first;
    std::string name = "compare_result";
    if (pairs.front().first.step != pairs.back().first.step)
      name += fmt::format("_step{}", place.step.value_or(0));
    if (place.rank && llvm::sys::fs::is_directory(request.target))
      name += fmt::format("_rank{}", *place.rank);
    else if (pairs.size() > 1)
      name += fmt::format("_{}", index);
    return fmt::format("{}_{:%Y%m%d%H%M%S}.{}", name, fmt::localtime(start),
                       request.writesWorkbook ? "xlsx" : "csv");
  }

  Error comparePair(const PlacePair &places, StringRef tableName) {
    AOE_TRY(std::unique_ptr<Dump> target, readDump(places.first));
    AOE_TRY(std::unique_ptr<Dump> golden, readDump(places.second));
    llvm::append_range(analysis.warnings, target->warnings);
    if (target->mode != golden->mode)
      analysis.warnings.push_back(message("accuracy:compare.other-modes",
                                          places.first.file,
                                          places.second.file));
    Comparison comparison = pairDumps(*target, *golden, maps);
    if (comparison.mode == Dump::Mode::Tensors)
      measureTensors(comparison, context);
    std::string path = joinPath(request.output, tableName);
    AOE_CHECK(writeResultTable(comparison, path));
    if (analysis.nextSteps.empty())
      analysis.nextSteps.push_back({makeCompareHeading("table"), path});
    tally(comparison, path);
    addBlame(*target, findBlame(comparison, context));
    return Error::success();
  }

  void tally(const Comparison &comparison, StringRef path) {
    std::string place = comparison.target.place.describe();
    auto addRow = [&](report::Table &table, StringRef name,
                      report::Value text) {
      constexpr size_t mostRows = 1000;
      if (table.rows.size() < mostRows)
        table.rows.push_back({place, name, std::move(text)});
    };
    auto spellRun = [](StringRef run) {
      return report::Value::enumerated(
          run.str(), message(fmt::format("accuracy:compare.only-in.{}", run)));
    };
    int64_t extra = 0;
    for (const PairedCall &call : comparison.calls) {
      if (!call.golden) {
        ++extra;
        addRow(loneCalls, call.target->name, spellRun("target"));
      }
      for (const PairedLeaf &pair : call.leaves) {
        pairedLeaves += pair.golden != nullptr;
        unreadLeaves += !pair.problem.empty();
        if (!pair.problem.empty())
          addRow(unread,
                 comparison.target.spellName(*call.target, *pair.target),
                 pair.problem);
      }
    }
    for (const Call *call : comparison.missing)
      addRow(loneCalls, call->name, spellRun("golden"));
    int64_t paired = int64_t(comparison.calls.size()) - extra;
    pairedCalls += paired;
    extraCalls += extra;
    missingCalls += int64_t(comparison.missing.size());
    dumps.rows.push_back(
        {place, paired, extra, comparison.missing.size(), path});
  }

  void addBlame(const Dump &target, Blame blame) {
    llvm::StringMap<Moment> moments;
    int64_t collectives = 0;
    for (const Fault &fault : blame.faults)
      moments.try_emplace(fault.name);
    for (auto [index, call] : llvm::enumerate(target.calls)) {
      // A collective comes after all that any rank did before it.
      collectives += call.isCollective();
      if (auto found = moments.find(call.name); found != moments.end())
        found->second = {target.place.step.value_or(0), collectives, index};
    }
    for (const std::string &note : blame.notes)
      if (!llvm::is_contained(analysis.notes, note))
        analysis.notes.push_back(note);
    std::optional<Moment> earliest;
    if (!faults.empty())
      earliest = faults.begin()->first;
    for (Fault &fault : blame.faults)
      faults.emplace(moments[fault.name], std::move(fault));
    if (errors.empty() ||
        (!faults.empty() && faults.begin()->first != earliest))
      errors = std::move(blame.errors);
  }

  void finish() {
    for (Fault &fault : llvm::make_second_range(faults))
      analysis.faults.push_back(std::move(fault));
    analysis.allClear = message("accuracy:compare.no-fault");
    analysis.summary.push_back(message("accuracy:compare.counts", pairedCalls,
                                       extraCalls, missingCalls));
    if (unreadLeaves > 0)
      analysis.warnings.push_back(
          message("accuracy:compare.unread", unreadLeaves));
    for (auto [key, count] : {std::pair("paired_calls", pairedCalls),
                              {"extra_calls", extraCalls},
                              {"missing_calls", missingCalls},
                              {"unread_tensors", unreadLeaves}})
      analysis.facts.push_back({{key, "", report::Kind::Count}, count});
    dumps.briefRows = dumps.rows.size() > 1 ? dumps.briefRows : 0;
    analysis.sections = {plotErrors(errors), unread, loneCalls, dumps};
  }

  const Request &request;
  std::time_t start = std::time(nullptr);
  mlir::MLIRContext context;
  NameMaps maps;
  Analysis analysis;
  std::multimap<Moment, Fault> faults;
  /// Of the dump with the first fault.
  std::vector<ErrorPoint> errors;
  int64_t pairedCalls = 0, extraCalls = 0, missingCalls = 0, pairedLeaves = 0,
          unreadLeaves = 0;
  report::Table unread{.key = "unread",
                       .title = message("accuracy:compare.unread-title"),
                       .columns = {makeCompareHeading("place"),
                                   makeCompareHeading("tensor"),
                                   makeCompareHeading("problem")}};
  report::Table loneCalls{.key = "lone_calls",
                          .title = message("accuracy:compare.lone-calls"),
                          .columns = {makeCompareHeading("place"),
                                      makeCompareHeading("name"),
                                      makeCompareHeading("only_in")}};
  report::Table dumps{
      .key = "dumps",
      .title = message("accuracy:compare.dumps"),
      .columns = {makeCompareHeading("place"),
                  makeCompareHeading("paired_calls", report::Kind::Count),
                  makeCompareHeading("extra_calls", report::Kind::Count),
                  makeCompareHeading("missing_calls", report::Kind::Count),
                  makeCompareHeading("table")}};
};

} // namespace

Expected<Analysis> compareDumps(const Request &request) {
  return RunComparer(request).run();
}

} // namespace aoe::accuracy
