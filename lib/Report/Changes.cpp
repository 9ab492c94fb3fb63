// The tables of rewrites, of what blocks them, and of fp16's hazards.

#include "Document.h"

#include "aoe/Support/Error.h"
#include "aoe/Support/Rank.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace aoe::report {

/// These keep the page of a very large model quick to open and to read.
constexpr size_t mostDrawings = 100;
constexpr size_t mostPlaces = 50;

using Alike = std::vector<const Suggestion *>;

static double sumSavings(const Alike &places) {
  double total = 0;
  for (const Suggestion *place : places)
    total += place->savingUs;
  return total;
}

/// The findings that `keyOf` does not tell apart, the largest saving first.
template <typename KeyOf>
static std::vector<Alike> groupAlike(const std::vector<Suggestion> &findings,
                                     llvm::StringRef verdict, KeyOf keyOf) {
  std::map<decltype(keyOf(Suggestion())), size_t> groupOfKey;
  std::vector<Alike> groups;
  for (const Suggestion &finding : findings) {
    if (finding.verdict != verdict)
      continue;
    auto [entry, isNew] = groupOfKey.try_emplace(keyOf(finding), groups.size());
    (isNew ? groups.emplace_back() : groups[entry->second]).push_back(&finding);
  }
  rankBy(groups, [](const Alike &places) {
    return std::pair(sumSavings(places), places.size());
  });
  return groups;
}

static std::string listSome(const std::vector<std::string> &names) {
  std::string text =
      llvm::join(llvm::ArrayRef(names).take_front(mostPlaces), ", ");
  return names.size() <= mostPlaces
             ? text
             : fmt::format("{} and {} more", text, names.size() - mostPlaces);
}

static std::vector<std::string> listPlaces(const Alike &places) {
  std::vector<std::string> lines;
  for (const Suggestion *place : llvm::ArrayRef(places).take_front(mostPlaces))
    lines.push_back(listSome(place->operators));
  if (places.size() > mostPlaces)
    lines.push_back(fmt::format("and {} more, which result.json lists",
                                places.size() - mostPlaces));
  return lines;
}

static std::string nameFirst(const Suggestion &finding) {
  return finding.operators.empty() ? "" : finding.operators.front();
}

static Section introduce(llvm::StringRef verdict) {
  if (verdict == "applied")
    return {"Rewrites in the optimised model",
            "Each was run before and after. A saving is for all of a row's "
            "places."};
  if (verdict == "undone")
    return {"Rewrites that were undone",
            "These changed a result, so they are not in the model."};
  return {"Advice: rewrites",
          "Changes to make in the model. Some have no estimate."};
}

Section describeChanges(const Result &result, llvm::StringRef verdict) {
  Section section = introduce(verdict);
  section.columns = {
      {"Rule"}, {"Places", true}, {"Saving", true}, {"Source"}, {"First node"}};
  auto keyOf = [](const Suggestion &change) {
    // Places that differ only in their sizes share the drawing of the best.
    auto withoutTypes = [](Sketch sketch) {
      for (SketchNode &node : sketch)
        node.type.clear();
      return sketch;
    };
    return std::tuple(change.rule, change.message, change.source,
                      withoutTypes(change.before), withoutTypes(change.after));
  };
  for (const Alike &places : groupAlike(result.suggestions, verdict, keyOf)) {
    const Suggestion &first = *places.front();
    double saving = sumSavings(places);
    Row row{{first.rule, std::to_string(places.size()), formatSaving(saving),
             saving > 0 ? first.source : "", nameFirst(first)},
            listPlaces(places)};
    if (section.rows.size() < mostDrawings)
      row.drawn = &first;
    else
      row.details.insert(row.details.begin(), first.message);
    section.rows.push_back(row);
  }
  return section;
}

Section describeBlocked(const Result &result) {
  Section section{"Blocked fusions and rewrites",
                  "The pattern is there, but something stands in the way.",
                  {{"Rule"}, {"Places", true}, {"Reason"}}};
  for (const Alike &places :
       groupAlike(result.blocked, "blocked", [](const Suggestion &blocked) {
         return std::pair(blocked.rule, blocked.message);
       }))
    section.rows.push_back(
        {{places.front()->rule, std::to_string(places.size()),
          places.front()->message},
         listPlaces(places)});
  return section;
}

Section describeHazards(const Result &result) {
  Section section{"Nodes at risk in fp16",
                  "Found by emulating fp16 on the host, for one set of inputs.",
                  {{"Node"}, {"Hazard"}}};
  for (const Suggestion &hazard : result.precision.hazards)
    section.rows.push_back({{nameFirst(hazard), hazard.message}});
  return section;
}

} // namespace aoe::report
