// The wording of a result, which the terminal and the page lay out in their own
// ways.

#ifndef AOE_LIB_REPORT_DOCUMENT_H
#define AOE_LIB_REPORT_DOCUMENT_H

#include "aoe/Report/Result.h"

namespace aoe::report {

struct Column {
  std::string title;
  bool isNumeric = false;
};

struct Row {
  std::vector<std::string> cells;
  /// Lines that only the page has room for.
  std::vector<std::string> details;
  /// A change to draw below the row, or null.
  const Suggestion *drawn = nullptr;
};

struct Section {
  std::string title;
  std::string explanation;
  std::vector<Column> columns;
  /// The most important first.
  std::vector<Row> rows;
};

struct Document {
  std::string title;
  std::string headline;
  std::vector<std::string> facts;
  /// Only those that have rows.
  std::vector<Section> sections;
  std::vector<std::string> warnings;
  /// A label, and a path or a command to copy.
  std::vector<std::pair<std::string, std::string>> nextSteps;
};

/// It points into `result`.
Document describe(const Result &result);

std::string formatTime(double microseconds);
std::string formatSaving(double microseconds);

/// The rewrites that have `verdict`. Alike ones share a row.
Section describeChanges(const Result &result, llvm::StringRef verdict);
Section describeBlocked(const Result &result);
Section describeHazards(const Result &result);

/// The operators before and after, side by side.
std::string renderChange(const Suggestion &change);

} // namespace aoe::report

#endif // AOE_LIB_REPORT_DOCUMENT_H
