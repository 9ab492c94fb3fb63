// The sections of the tuner's report. Each function makes one section from a
// result, and Report.cpp lists them in order. An empty section is not shown.

#ifndef AOE_LIB_REPORT_RESULT_SECTIONS_H
#define AOE_LIB_REPORT_RESULT_SECTIONS_H

#include "aoe/Report/Page.h"
#include "aoe/Report/Result.h"

namespace aoe::report {

// Overview.cpp
/// The top of the page: all but its sections.
Page describeOverview(const Result &result);

/// The sentences of that summary which say what the total leaves out.
std::vector<std::string> listCaveats(const Result &result);

// Answer.cpp. These need `result.plans`.
/// Puts the best plan at the top of `page`, and its summary at the end.
void openWithAnswer(const Result &result, Page &page);
/// Whether the plan has not failed, and meets the goal.
bool isUsable(const Plan &plan);
/// For each sample, over the baseline. It is 0 if either has no time, or if one
/// time is measured and the other is predicted.
double getSpeedup(const Result &result, const Plan &plan);

// Plans.cpp
Section chartPlans(const Result &result);
Section describePlans(const Result &result);
Section describePlansBriefly(const Result &result);
Section describePlanOptions(const Result &result);
Section describeAbsentOptions(const Result &result);
/// Why a plan is not usable.
std::string describeFailure(const Plan &plan);

// Breakdown.cpp
Section plotThroughput(const Result &result);
Section plotLatency(const Result &result);
Section chartOperatorTypes(const Result &result);
Section chartLayers(const Result &result);
/// What those charts show, in one line each.
std::vector<Field> summarizeBreakdown(const Result &result);

// Model.cpp
Section describeGears(const Result &result);
Section describeDynamicDims(const Result &result);
Section describeFp16Hazards(const Result &result);
Section describeSkipped(const Result &result);

// Tasks.cpp
Section describeDeliveredTasks(const Result &result);
Section describeAdvisedTasks(const Result &result);
Section describeUnchangedTasks(const Result &result);
Section describeUntunedTasks(const Result &result);

// Rewrites.cpp
Section describeAppliedRewrites(const Result &result);
Section describeUndoneRewrites(const Result &result);
Section describeSuggestedRewrites(const Result &result);
Section describeBlockedRewrites(const Result &result);
Section describeFusions(const Result &result);

// Plots.cpp
Section describeRoofline(const Result &result);
Section describeSearchProgress(const Result &result);

// Report.cpp, for all sections.

/// A table without rows. Its title is the catalogue's entry
/// "report:table.NAME", and its note is "report:table.NAME.note".
Table makeTable(llvm::StringRef name, std::vector<Heading> columns);

/// A column whose label is the entry "report:column.NAME".
constexpr HeadingMaker makeColumn{"report:column."};

/// The value `name` of an enumeration, such as "status", with its translation.
Value describeEnumerator(llvm::StringRef enumeration, llvm::StringRef name);

/// A time with enough digits to show a small gain.
Value describeTime(double microseconds);

/// The same, or a dash if nothing is saved.
Value describeSaving(double microseconds);

} // namespace aoe::report

#endif // AOE_LIB_REPORT_RESULT_SECTIONS_H
