// A report as typed tables and fields, which each format lays out in its own
// way. Keys are for programs, and labels are in the reader's language.

#ifndef AOE_REPORT_PAGE_H
#define AOE_REPORT_PAGE_H

#include "aoe/Support/Error.h"

#include <optional>
#include <vector>

namespace aoe::report {

enum class Kind : uint8_t {
  Text,
  /// Text to copy, whose lines and spaces matter.
  Code,
  Count,
  Number,
  Microseconds,
  Bytes,
  /// 1 is the whole.
  Share,
};

/// Text, a number, or nothing.
struct Value {
  Value() = default;
  Value(llvm::StringRef text) : text(text) {}
  Value(std::string text) : text(std::move(text)) {}
  Value(const char *text) : text(text) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Value(Number number) : number(double(number)) {}

  std::string text;
  std::optional<double> number;
  /// What a page shows on a click, such as the rest of a call stack.
  std::vector<std::string> details;
};

/// One without a label is only for programs.
struct Heading {
  std::string key, label;
  Kind kind = Kind::Text;
};

struct Field {
  Heading heading;
  Value value;
};

struct Table {
  enum class Style : uint8_t {
    Plain,
    /// Each share has a bar.
    Bars,
    /// Numbers are shaded by size.
    HeatMap,
  };

  std::string key, title, note;
  std::vector<Heading> columns;
  /// The most important first.
  std::vector<std::vector<Value>> rows;
  Style style = Style::Plain;
  /// How many rows the terminal shows.
  size_t briefRows = 6;
};

/// One finding, with its evidence.
struct Card {
  std::string key, title;
  std::vector<Field> fields;
  Table evidence;
  /// Whether the terminal shows it.
  bool isBrief = false;
};

struct Page {
  std::string title, headline;
  /// As HTML names it.
  std::string language = "en";
  std::vector<Field> facts;
  /// Tables without rows are only in the JSON.
  std::vector<Table> leadingTables;
  std::string cardsKey, cardsTitle;
  std::vector<Card> cards;
  std::vector<Table> trailingTables;
  std::string notesTitle;
  std::vector<std::string> notes;
};

std::string formatValue(const Value &value, Kind kind);

std::string renderText(const Page &page);
std::string renderJson(const Page &page);

/// One file that loads nothing, with tables that sort on a click.
std::string renderHtml(const Page &page);

/// No text becomes a formula, in either of these.
std::string renderCsv(const Table &table);
Expected<std::string> renderWorkbook(const Page &page);

} // namespace aoe::report

#endif // AOE_REPORT_PAGE_H
