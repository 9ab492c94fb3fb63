// The report of a traced model, and the list of nodes for ATC's --keep_dtype.

#include "Trace.h"

#include "aoe/Reference/HalfPrecision.h"
#include "aoe/Support/Files.h"
#include "aoe/Support/Progress.h"
#include "aoe/Support/Rank.h"
#include "aoe/Support/Text.h"

#include <set>

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::accuracy {
namespace {

constexpr report::HeadingMaker makeOfflineHeading{"offline:label."};

std::string listNodes(ArrayRef<Operation *> ops) {
  constexpr size_t mostNames = 12;
  std::vector<std::string> names;
  for (Operation *op : ops)
    names.push_back(nameNode(op));
  names.erase(llvm::unique(names), names.end());
  if (names.size() > mostNames) {
    names.erase(names.begin() + 1, names.end() - mostNames + 2);
    names.insert(names.begin() + 1, "...");
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

bool isOfRounding(StringRef rule) {
  return llvm::is_contained<StringRef>(
      {"overflow", "underflow", "precision", "growth", "not-finite"}, rule);
}

Fault explainSighting(const Sighting &sighting, bool isCompiled) {
  StringRef rule = sighting.finding.rule;
  StringRef remedy = rule == "int8" || rule == "shape"       ? rule
                     : isOfRounding(rule) && sighting.isHalf ? "keep"
                                                             : "wrong";
  return {.name = sighting.name,
          .kind = rule.str(),
          .evidence = sighting.finding.evidence,
          .cause = message(fmt::format("offline:cause.{}", rule)),
          .fix = message(fmt::format(
              "offline:fix.{}.{}", isCompiled ? "compiled" : "model", remedy)),
          .nodes = listNodes(sighting.ops)};
}

/// A result beyond fp16's range needs fp32 in its readers too. The fp16 check
/// adds those nodes, and predicts what the list achieves.
Error writeKeptNodes(const Request &request, const Model &golden,
                     ArrayRef<Tensor> inputs, const Suspect &suspect,
                     bool isCompiled, Analysis &analysis) {
  constexpr double tolerance = 0.01;
  DenseSet<Operation *> guilty;
  bool simulates = false;
  for (const Sighting &sighting : suspect.sightings) {
    StringRef rule = sighting.finding.rule;
    bool isRounding = sighting.isHalf && isOfRounding(rule);
    simulates |= isRounding && suspect.hasTrueInputs;
    if (isRounding || (isCompiled && rule != "int8"))
      guilty.insert_range(sighting.ops);
  }
  for (Operation *op : guilty)
    op->setAttr(attr::keepDtype, UnitAttr::get(op->getContext()));
  std::optional<HalfVerdict> verdict;
  if (simulates) {
    Phase phase(message("offline:simulating"));
    verdict = llvm::expectedToOptional(
        protectFromHalfPrecision(golden.graph, inputs, tolerance));
  }
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> names;
  for (Operation &op : golden.getBody())
    if (guilty.contains(&op) || op.hasAttr(attr::keepDtype))
      names.insert(nameNode(&op));
  std::string path = joinPath(request.output, "keep_dtype.cfg");
  // The list of an earlier run would not fit this one.
  if (names.empty())
    return llvm::errorCodeToError(llvm::sys::fs::remove(path));
  AOE_CHECK(writeFile(path, fmt::format("{}\n", fmt::join(names, "\n"))));
  if (verdict)
    analysis.summary.push_back(
        message(verdict->errorAfter <= tolerance ? "offline:list-helps"
                                                 : "offline:list-falls-short",
                names.size(), 100 * verdict->errorAfter));
  analysis.facts.push_back({{"keep_dtype_file"}, path});
  analysis.nextSteps.push_back(
      {makeOfflineHeading("atc_flag", report::Kind::Code),
       "--keep_dtype=" + quoteForShell(path)});
  return Error::success();
}

report::Value spellError(std::optional<double> error) {
  if (!error)
    return {};
  // JSON has no infinity.
  return report::Value::formatted(
      std::min(*error, 1e30),
      std::isinf(*error) ? "inf" : fmt::format("{:.3g}%", 100 * *error));
}

void addErrorSections(ArrayRef<Sighting> sightings, Analysis &analysis) {
  using report::Kind;
  report::Table errors{
      .key = "operators",
      .title = message("offline:own-errors"),
      .columns = {makeOfflineHeading("name"), makeOfflineHeading("node"),
                  makeOfflineHeading("own_error", Kind::Number),
                  makeOfflineHeading("inherited_error", Kind::Number),
                  makeOfflineHeading("whole_error", Kind::Number)}};
  report::Table unread{
      .key = "unread",
      .title = message("offline:not-compared"),
      .columns = {makeOfflineHeading("name"), makeOfflineHeading("problem")}};
  std::vector<ErrorPoint> points;
  std::vector<const Sighting *> ranked;
  for (const Sighting &sighting : sightings) {
    if (!sighting.problem.empty())
      unread.rows.push_back({sighting.name, sighting.problem});
    if (!sighting.wholeError && !sighting.ownError)
      continue;
    ranked.push_back(&sighting);
    points.push_back(
        {sighting.name,
         sighting.wholeError ? *sighting.wholeError : *sighting.ownError,
         !sighting.finding.rule.empty()});
  }
  rankBy(ranked, [](const Sighting *sighting) { return sighting->ownError; });
  for (const Sighting *sighting : ranked) {
    Operation *op = sighting->value ? sighting->value.getDefiningOp() : nullptr;
    errors.rows.push_back(
        {sighting->name, op ? nameNode(op) : "", spellError(sighting->ownError),
         spellError(sighting->wholeError
                        ? std::optional(sighting->inheritedError)
                        : std::nullopt),
         spellError(sighting->wholeError)});
  }
  analysis.summary.push_back(
      message("offline:counts", ranked.size(), unread.rows.size()));
  analysis.facts.push_back(
      {{"compared_tensors", "", Kind::Count}, ranked.size()});
  analysis.facts.push_back(
      {{"unread_tensors", "", Kind::Count}, unread.rows.size()});
  analysis.sections = {plotErrors(points), errors, unread};
}

} // namespace

Expected<Analysis> reportErrors(const Request &request, const Model &golden,
                                ArrayRef<Tensor> inputs, const Suspect &suspect,
                                bool isCompiled) {
  constexpr double farOff = 0.05;
  ArrayRef<Sighting> sightings = suspect.sightings;
  Analysis analysis{.title = message("accuracy:compare.title", request.target,
                                     request.golden),
                    .allClear = message("offline:no-fault")};
  for (const Sighting &sighting : sightings)
    if (!sighting.finding.rule.empty())
      analysis.faults.push_back(explainSighting(sighting, isCompiled));
  if (const auto *first = llvm::find_if(sightings,
                                        [&](const Sighting &sighting) {
                                          return sighting.wholeError > farOff;
                                        });
      first != sightings.end() && !suspect.mayRescale)
    analysis.allClear = message("offline:only-inherited", first->name,
                                spellError(first->wholeError).text);
  std::optional<double> error = findOutputError(golden, sightings);
  if (error)
    analysis.summary.push_back(
        std::isinf(*error) ? message("offline:outputs-not-finite")
                           : message("offline:outputs-off", 100 * *error));
  analysis.facts.push_back(
      {{"output_error", "", report::Kind::Number}, spellError(error)});
  addErrorSections(sightings, analysis);
  AOE_CHECK(
      writeKeptNodes(request, golden, inputs, suspect, isCompiled, analysis));
  AOE_TRY(std::string table, writeMetrics(request, sightings));
  analysis.nextSteps.push_back({makeOfflineHeading("table"), table});
  return analysis;
}

} // namespace aoe::accuracy
