// The page that the terminal and report.html show.

#include "aoe/Kernels/Project.h"

#include "Spelling.h"

#include "aoe/Support/ShellCommand.h"

using llvm::StringRef;

namespace aoe::kernels {

using report::Kind;

constexpr report::HeadingMaker makeColumn{"kernels:column."};

/// HTML shows the names of the nodes on a click.
static report::Value showOperators(const Occurrences &places) {
  report::Value value = llvm::join(places.operators, ", ");
  for (const std::vector<std::string> &names : places.nodes)
    value.details.push_back(llvm::join(names, ", "));
  return value;
}

static std::string showShape(llvm::ArrayRef<int64_t> shape) {
  return fmt::to_string(fmt::join(shape, "x"));
}

static report::Table tabulateKernels(const Selection &selection) {
  report::Table table{.key = "kernels",
                      .title = message("kernels:table.kernels"),
                      .columns = {makeColumn("name"), makeColumn("operators"),
                                  makeColumn("shape"),
                                  makeColumn("count", Kind::Count),
                                  makeColumn("rival"),
                                  makeColumn("rival_us", Kind::Microseconds),
                                  makeColumn("time_us", Kind::Microseconds),
                                  makeColumn("bandwidth_share", Kind::Share)},
                      .briefRows = 12,
                      .briefWidth = 40};
  for (const GeneratedOperator &generated : selection.operators)
    table.rows.push_back(
        {generated.name, showOperators(generated.places),
         showShape(generated.places.shape), generated.places.count,
         message("kernels:rival." + generated.rival), generated.rivalUs,
         generated.timeUs, generated.kernel.prediction.bandwidthShare});
  return table;
}

static report::Table tabulateDeclined(const Selection &selection) {
  report::Table table{.key = "declined",
                      .title = message("kernels:table.declined"),
                      .columns = {makeColumn("operators"), makeColumn("shape"),
                                  makeColumn("count", Kind::Count),
                                  makeColumn("reason")},
                      .briefWidth = 120};
  for (const DeclinedGroup &group : selection.declined)
    table.rows.push_back({showOperators(group.places),
                          showShape(group.places.shape), group.places.count,
                          group.reason});
  return table;
}

static report::CardList listEdits(const Selection &selection) {
  report::CardList edits{"edits", message("kernels:table.edits")};
  for (const GeneratedOperator &generated : selection.operators) {
    const EagerChain &chain = *generated.chain;
    edits.cards.push_back(
        {.key = generated.name,
         .title = generated.name,
         .fields = {{makeColumn("line"), chain.line.empty()
                                             ? message("kernels:no-stacks")
                                             : chain.line},
                    {makeColumn("formula", Kind::Code),
                     llvm::join(chain.statements, "\n")},
                    {makeColumn("call", Kind::Code), spellCall(generated)}},
         .isBrief = edits.cards.size() < 3});
  }
  return edits;
}

static std::vector<report::Field>
listSteps(const Selection &selection, StringRef given,
          llvm::ArrayRef<std::string> atcFlags) {
  std::string folder = makeAbsolute(given);
  auto step = [](StringRef key, const ShellCommand &command) {
    return report::Field{makeColumn(key, Kind::Code), command.str()};
  };
  report::Field page{makeColumn("report"), joinPath(folder, reportFile)};
  if (selection.operators.empty())
    return {page};
  ShellCommand use{{"atc"},
                   {"ASCEND_CUSTOM_OPP_PATH=" +
                    joinPath(joinPath(folder, "install"), vendorFolder)}};
  if (selection.isFromProfile) {
    use.words = {"python3", "YOUR_PROGRAM.py"};
    use.variables.push_back("PYTHONPATH=" + joinPath(folder, "pytorch"));
  } else {
    use.add("model", joinPath(folder, modelFile));
    use.add("framework", "5");
    use.add("output", joinPath(folder, "model"));
    use.add("soc_version", selection.chip.name);
    llvm::append_range(use.words, atcFlags);
  }
  return {page, step("check", {{"aoe-kernels", "check", folder}}),
          step("build", {{joinPath(folder, "build.sh")}}),
          step(selection.isFromProfile ? "run" : "compile", use)};
}

static std::string makeHeadline(const Selection &selection) {
  if (selection.operators.empty())
    return selection.isFromProfile && selection.declined.empty()
               ? message("kernels:headline.no-chains")
               : message("kernels:headline.none", selection.chip.name);
  int64_t places = 0;
  for (const GeneratedOperator &generated : selection.operators)
    places += generated.places.count;
  return message(selection.isFromProfile ? "kernels:headline.profile"
                                         : "kernels:headline.model",
                 selection.operators.size(), selection.chip.name, places,
                 report::formatValue(selection.baselineUs, Kind::Microseconds),
                 report::formatValue(selection.timeUs, Kind::Microseconds));
}

report::Page describeSelection(const Selection &selection, StringRef source,
                               StringRef folder,
                               llvm::ArrayRef<std::string> atcFlags) {
  report::Page page{.title = message("kernels:title", source),
                    .headline = makeHeadline(selection),
                    .nextSteps = listSteps(selection, folder, atcFlags),
                    .sections = {tabulateKernels(selection)}};
  if (!selection.operators.empty())
    page.summary.push_back(message("kernels:never-compiled"));
  else if (!selection.isFromProfile)
    page.summary.push_back(message("kernels:try-all"));
  if (!selection.pricedShapes.empty())
    page.summary.push_back(
        message("kernels:priced-at", selection.pricedShapes));
  if (selection.isFromProfile && !selection.operators.empty()) {
    page.summary.push_back(message("kernels:chains-are-guessed"));
    page.sections.emplace_back(listEdits(selection));
  }
  page.sections.emplace_back(tabulateDeclined(selection));
  return page;
}

} // namespace aoe::kernels
