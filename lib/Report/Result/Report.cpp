// Puts the tuner's report together from its sections.

#include "Sections.h"

#include <array>
#include <limits>

using llvm::StringRef;

namespace aoe::report {

constexpr std::array sections{
    chartPlans,
    describePlans,
    plotThroughput,
    plotLatency,
    chartOperatorTypes,
    chartLayers,
    describePlanOptions,
    describeAbsentOptions,
    describeGears,
    describeDynamicDims,
    describeFp16Hazards,
    describeAppliedRewrites,
    describeUndoneRewrites,
    describeDeliveredTasks,
    describeAdvisedTasks,
    describeUnchangedTasks,
    describeUntunedTasks,
    describeFusions,
    describeSuggestedRewrites,
    describeBlockedRewrites,
    describeSkipped,
    describeRoofline,
    describeSearchProgress,
};

/// Beside plans, the terminal has only what the user must act on.
constexpr std::array briefSections{describePlansBriefly, describeDynamicDims,
                                   describeFp16Hazards, describeUndoneRewrites,
                                   describeSkipped};

using SectionMaker = Section (*)(const Result &);

static Page makePage(const Result &result,
                     llvm::ArrayRef<SectionMaker> makers) {
  Page page = describeOverview(result);
  if (!result.plans.empty())
    openWithAnswer(result, page);
  for (SectionMaker describe : makers)
    page.sections.push_back(describe(result));
  return page;
}

static Page makeBriefPage(const Result &result) {
  Page page = makePage(result, briefSections);
  page.facts = summarizeBreakdown(result);
  page.notes.clear();
  return page;
}

std::string renderHtml(const Result &result) {
  return renderHtml(makePage(result, sections));
}

std::string renderSummary(const Result &result, StringRef htmlPath) {
  Page page =
      result.plans.empty() ? makePage(result, sections) : makeBriefPage(result);
  if (!htmlPath.empty())
    page.nextSteps.push_back(
        {{"report", message("report:next-report"), Kind::Code}, htmlPath});
  return renderText(page);
}

Table makeTable(StringRef name, std::vector<Heading> columns) {
  return {
      .key = name.str(),
      .title = message(fmt::format("report:table.{}", name)),
      .note = message(fmt::format("report:table.{}.note", name)),
      .columns = std::move(columns),
      // A long cell is a reason or a fix, which is of no use when it is cut.
      .briefWidth = std::numeric_limits<size_t>::max()};
}

Value describeEnumerator(StringRef enumeration, StringRef name) {
  std::string key = fmt::format("report:enum.{}.{}", enumeration, name);
  return Value::enumerated(name.str(),
                           hasMessage(key) ? message(key) : name.str());
}

Value describeTime(double microseconds) {
  return Value::formatted(microseconds,
                          microseconds >= 1e4
                              ? fmt::format("{:.1f} ms", microseconds / 1e3)
                              : fmt::format("{:.1f} us", microseconds));
}

Value describeSaving(double microseconds) {
  return microseconds > 0 ? describeTime(microseconds)
                          : Value::formatted(0, "-");
}

} // namespace aoe::report
