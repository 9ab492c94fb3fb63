// A page for the terminal, and for programs: JSON and CSV.

#include "aoe/Report/Page.h"

#include "aoe/Support/Csv.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

#include <cmath>

using llvm::StringRef;

namespace aoe::report {

static std::string formatScaled(double number, double base,
                                std::initializer_list<const char *> units) {
  const auto *unit = units.begin();
  for (; std::abs(number) >= base && unit + 1 != units.end(); ++unit)
    number /= base;
  double size = std::abs(number);
  return fmt::format("{:.{}f} {}", number,
                     size >= 100 || size == 0 || StringRef(*unit) == "B"
                         ? 0
                         : (size >= 10 ? 1 : 2),
                     *unit);
}

std::string formatValue(const Value &value, Kind kind) {
  if (!value.number)
    return value.text;
  double number = *value.number;
  switch (kind) {
  case Kind::Microseconds:
    return formatScaled(number, 1000, {"us", "ms", "s"});
  case Kind::Bytes:
    return formatScaled(number, 1024, {"B", "KiB", "MiB", "GiB"});
  case Kind::Share:
    return fmt::format("{:.1f}%", 100 * number);
  default:
    return fmt::format(
        "{:.{}f}", number,
        kind == Kind::Number || number != std::round(number) ? 2 : 0);
  }
}

static size_t widthOf(StringRef text) {
  int columns = llvm::sys::unicode::columnWidthUTF8(text);
  return columns < 0 ? text.size() : columns;
}

static std::string toBriefCell(const Value &value, Kind kind) {
  constexpr size_t longest = 110;
  std::string text = toPrintable(formatValue(value, kind));
  if (text.size() <= longest || widthOf(text) <= longest)
    return text;
  size_t length = longest;
  while (length > 0 && (text[length] & 0xC0) == 0x80)
    --length;
  return text.substr(0, length) + "...";
}

static std::string renderRows(const Table &table, StringRef indent) {
  // One row says more than a line that counts it.
  size_t shown = table.rows.size() > table.briefRows + 1 ? table.briefRows
                                                         : table.rows.size();
  std::vector<std::vector<std::string>> lines(shown + 1);
  for (auto [index, column] : llvm::enumerate(table.columns)) {
    std::vector<std::string> cells{toPrintable(column.label)};
    for (const auto &row : llvm::ArrayRef(table.rows).take_front(shown))
      cells.push_back(toBriefCell(row[index], column.kind));
    size_t width = widthOf(std::ranges::max(cells, {}, widthOf));
    bool isEmpty =
        std::ranges::all_of(llvm::drop_begin(cells), &std::string::empty);
    for (auto [line, cell] : llvm::zip(lines, cells))
      if (std::string padding(width - widthOf(cell), ' ');
          !column.label.empty() &&
          (!isEmpty || table.style == Table::Style::HeatMap))
        line.push_back(column.kind <= Kind::Code ? cell + padding
                                                 : padding + cell);
  }
  std::string text;
  for (const std::vector<std::string> &line : lines)
    text += fmt::format("{}{}\n", indent,
                        StringRef(llvm::join(line, "  ")).rtrim());
  if (shown < table.rows.size())
    text += fmt::format("{}... +{}\n", indent, table.rows.size() - shown);
  return text;
}

static std::string renderFields(llvm::ArrayRef<Field> fields) {
  std::string text;
  for (const auto &[heading, value] : fields) {
    std::string shown = formatValue(value, heading.kind);
    if (heading.label.empty() || shown.empty())
      continue;
    text += fmt::format("  {}:", heading.label);
    if (heading.kind != Kind::Code)
      text += fmt::format(" {}", toPrintable(shown));
    else
      for (StringRef line : llvm::split(shown, '\n'))
        text += fmt::format("\n    {}", toPrintable(line));
    text += "\n";
  }
  return text;
}

std::string renderText(const Page &page) {
  std::string text =
      fmt::format("{}\n  {}\n{}", toPrintable(page.title),
                  toPrintable(page.headline), renderFields(page.facts));
  auto addTables = [&](const std::vector<Table> &tables) {
    for (const Table &table : tables)
      if (!table.rows.empty() && table.briefRows > 0)
        text += fmt::format("\n{}\n{}", toPrintable(table.title),
                            renderRows(table, "  "));
  };
  addTables(page.leadingTables);
  for (const Card &card : page.cards)
    if (card.isBrief)
      text += fmt::format(
          "\n{}\n{}{}", toPrintable(card.title), renderFields(card.fields),
          card.evidence.rows.empty() ? "" : renderRows(card.evidence, "  | "));
  addTables(page.trailingTables);
  if (!page.notes.empty())
    text += fmt::format("\n{}\n", page.notesTitle);
  for (const std::string &note : page.notes)
    text += fmt::format("  {}\n", toPrintable(note));
  return text;
}

/// Without the noise of binary fractions.
static std::string formatExactly(double number, Kind kind) {
  std::string text =
      fmt::format("{:.{}f}", number, kind == Kind::Microseconds ? 3 : 6);
  return StringRef(text).rtrim('0').rtrim('.').str();
}

static void writeField(llvm::json::OStream &json, const Heading &heading,
                       const Value &value) {
  if (heading.key.empty())
    return;
  json.attributeBegin(toValidUtf8(heading.key));
  if (value.number && std::isfinite(*value.number))
    json.rawValue(formatExactly(*value.number, heading.kind));
  else if (heading.kind <= Kind::Code)
    json.value(toValidUtf8(value.text));
  else
    json.value(nullptr);
  json.attributeEnd();
  if (!value.details.empty())
    json.attributeArray(heading.key + "_details", [&] {
      for (const std::string &line : value.details)
        json.value(toValidUtf8(line));
    });
}

static void writeTable(llvm::json::OStream &json, StringRef key,
                       const Table &table) {
  json.attributeArray(key, [&] {
    for (const std::vector<Value> &row : table.rows)
      json.object([&] {
        for (auto [column, value] : llvm::zip(table.columns, row))
          writeField(json, column, value);
      });
  });
}

std::string renderJson(const Page &page) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("format_version", 1);
    json.attribute("headline", toValidUtf8(page.headline));
    for (const auto &[heading, value] : page.facts)
      writeField(json, heading, value);
    for (const Table &table :
         llvm::concat<const Table>(page.leadingTables, page.trailingTables))
      if (!table.key.empty())
        writeTable(json, table.key, table);
    if (!page.cardsKey.empty())
      json.attributeArray(page.cardsKey, [&] {
        for (const Card &card : page.cards)
          json.object([&] {
            json.attribute("rule", toValidUtf8(card.key));
            for (const auto &[heading, value] : card.fields)
              writeField(json, heading, value);
            writeTable(json, "evidence", card.evidence);
          });
      });
    json.attributeArray("notes", [&] {
      for (const std::string &note : page.notes)
        json.value(toValidUtf8(note));
    });
  });
  return text + "\n";
}

/// Quotation marks do not stop a spreadsheet from running a formula, but an
/// apostrophe does.
static std::string toCsvCell(const Value &value, Kind kind) {
  if (value.number)
    return formatExactly(*value.number, kind);
  std::string text = toPrintable(value.text);
  bool looksLikeFormula =
      StringRef(text).ltrim().take_front().find_first_of("=+-@") == 0;
  return formatCsvCell(looksLikeFormula ? "'" + text : text);
}

std::string renderCsv(const Table &table) {
  std::vector<std::string> cells;
  for (const Heading &column : table.columns)
    cells.push_back(toCsvCell(column.key, Kind::Text));
  std::string text = llvm::join(cells, ",") + "\n";
  for (const std::vector<Value> &row : table.rows) {
    for (auto [cell, column, value] : llvm::zip(cells, table.columns, row))
      cell = toCsvCell(value, column.kind);
    text += llvm::join(cells, ",") + "\n";
  }
  return text;
}

} // namespace aoe::report
