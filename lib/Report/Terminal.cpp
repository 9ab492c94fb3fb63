#include "Document.h"

#include "aoe/Support/Error.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Unicode.h"

namespace aoe::report {

constexpr size_t maxRows = 6;

static size_t widthOf(llvm::StringRef text) {
  int columns = llvm::sys::unicode::columnWidthUTF8(text);
  return columns < 0 ? text.size() : columns;
}

static std::string renderTable(const Section &section, size_t rowCount) {
  std::vector<std::vector<std::string>> lines(1);
  for (const Column &column : section.columns)
    lines.front().push_back(column.title);
  for (const Row &row : llvm::ArrayRef(section.rows).take_front(rowCount))
    llvm::transform(row.cells, std::back_inserter(lines.emplace_back()),
                    toPrintable);
  std::vector<size_t> widths(section.columns.size());
  for (const std::vector<std::string> &line : lines)
    for (auto [width, cell] : llvm::zip(widths, line))
      width = std::max(width, widthOf(cell));

  std::string text;
  for (const std::vector<std::string> &line : lines) {
    std::string joined;
    for (auto [column, width, cell] :
         llvm::zip(section.columns, widths, line)) {
      std::string padding(width - widthOf(cell), ' ');
      joined += "  ";
      joined += column.isNumeric ? padding + cell : cell + padding;
    }
    text += llvm::StringRef(joined).rtrim().str() + "\n";
  }
  return text;
}

std::string renderSummary(const Result &result, llvm::StringRef page) {
  Document document = describe(result);
  std::string text =
      fmt::format("{}\n  {}\n", toPrintable(document.title), document.headline);
  for (const std::string &fact : document.facts)
    text += fmt::format("  {}\n", toPrintable(fact));
  for (const std::string &warning :
       llvm::ArrayRef(document.warnings).take_front(maxRows))
    text += fmt::format("  warning: {}\n", toPrintable(warning));
  if (document.warnings.size() > maxRows)
    text += fmt::format("  and {} more warnings\n",
                        document.warnings.size() - maxRows);
  for (const Section &section : document.sections) {
    // One row says more than a line that counts it.
    size_t shown =
        section.rows.size() > maxRows + 1 ? maxRows : section.rows.size();
    text += fmt::format("\n{}\n{}", section.title, renderTable(section, shown));
    if (shown < section.rows.size())
      text += fmt::format("  and {} more\n", section.rows.size() - shown);
  }
  if (!page.empty())
    document.nextSteps.emplace_back("Report", page);
  if (!document.nextSteps.empty())
    text += "\n";
  for (const auto &[label, line] : document.nextSteps)
    text += fmt::format("{:<10}{}\n", label + ":", toPrintable(line));
  return text;
}

} // namespace aoe::report
