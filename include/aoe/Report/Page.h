// The content of a report, without its layout. The same page can be written for
// the terminal, or as HTML, JSON, CSV or xlsx. Keys are for programs and never
// change. Labels and titles are in the reader's language.

#ifndef AOE_REPORT_PAGE_H
#define AOE_REPORT_PAGE_H

#include "aoe/Report/Plot.h"
#include "aoe/Report/Sketch.h"
#include "aoe/Support/Error.h"

#include <optional>
#include <variant>
#include <vector>

namespace aoe::report {

/// What a column or field holds, which decides how it is shown.
enum class Kind : uint8_t {
  Text,
  /// Text to copy, whose lines and spaces matter.
  Code,
  Count,
  Number,
  Microseconds,
  Bytes,
  /// A fraction of 1, which is shown as a percentage.
  Share,
};

inline bool isNumeric(Kind kind) { return kind > Kind::Code; }

/// Text, a number, or nothing.
struct Value {
  Value() = default;
  Value(llvm::StringRef text) : text(text) {}
  Value(std::string text) : text(std::move(text)) {}
  Value(const char *text) : text(text) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Value(Number number) : number(double(number)) {}

  /// One of a fixed set of values. Programs read `name`, and people `text`.
  static Value enumerated(std::string name, std::string text);
  /// A number that people read as `text`, instead of in its kind's format.
  static Value formatted(double number, std::string text);

  bool isEmpty() const { return !number && text.empty(); }
  const std::string &getTextForPrograms() const {
    return name.empty() ? text : name;
  }

  std::string text, name;
  std::optional<double> number;
  /// Lines that HTML shows on a click, such as the rest of a call stack.
  std::vector<std::string> details;
};

/// Names a column or a field. Without a label it is only for programs, and
/// without a key it is only for people.
struct Heading {
  std::string key, label;
  Kind kind = Kind::Text;
};

/// Makes headings whose labels are the messages `<prefix><key>`.
struct HeadingMaker {
  Heading operator()(llvm::StringRef key, Kind kind = Kind::Text) const {
    return {key.str(), message((prefix + key).str()), kind};
  }

  llvm::StringRef prefix;
};

struct Field {
  Heading heading;
  Value value;
};

/// Operators before and after a change. Without sketches, it is only a caption.
struct Drawing {
  std::string caption;
  Sketch before, after;
};

/// People see neither a table without rows nor a column without values.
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
  /// The most important row comes first. Each has a value for every column.
  std::vector<std::vector<Value>> rows;
  Style style = Style::Plain;
  /// How many rows the terminal shows.
  size_t briefRows = 6;
  /// The terminal shortens a cell that is wider than this.
  size_t briefWidth = 110;
  /// Whether HTML shows the rows only after a click.
  bool isFolded = false;
  /// For a table whose lack of rows is itself a finding: xlsx has its sheet.
  bool keepsEmptySheet = false;
  /// HTML shows each below the row of the same index. Later rows may have none.
  std::vector<Drawing> drawings;
};

/// Where the timeline of a profile shows a finding.
struct Place {
  /// The profile's folder or file, and its rank if that is known.
  std::string profile;
  std::optional<int64_t> rank;
  /// Nanoseconds on the profile's own clock.
  int64_t start = 0, end = 0;
  /// If false, it is a kernel or a gap on the device.
  bool isOnHost = false;
  /// The kernel or call that is there. It may be empty.
  std::string name;
};

/// One finding, with its evidence.
struct Card {
  std::string key, title;
  std::vector<Field> fields;
  Table evidence;
  /// Whether the terminal shows it.
  bool isBrief = false;
  /// The most telling place comes first.
  std::vector<Place> places;
};

struct CardList {
  std::string key, title;
  std::vector<Card> cards;
};

/// A plot or a bar chart, with a title. Only HTML shows it, and only if it has
/// a series or a bar.
struct Figure {
  std::string key, title, note;
  Plot plot;
  std::vector<Bar> bars;
};

using Section = std::variant<Table, CardList, Figure>;

struct Page {
  std::string title, headline;
  /// Sentences below the headline.
  std::vector<std::string> summary;
  std::vector<Field> facts;
  std::vector<std::string> warnings;
  /// Paths and commands to use next. They are near the top in HTML, and last in
  /// the terminal, where the reader looks first.
  std::vector<Field> nextSteps;
  std::vector<Section> sections;
  /// Sentences at the end.
  std::vector<std::string> notes;
  /// Markup and its script, which only HTML has: the timeline of a small
  /// profile.
  std::string embeddedMarkup, embeddedScript;
};

/// The sections that are tables, in their order.
std::vector<const Table *> listTables(const Page &page);

/// A value as people read it, such as "1.25 ms".
std::string formatValue(const Value &value, Kind kind);

/// A short form for the terminal.
std::string renderText(const Page &page);

std::string renderJson(const Page &page);

/// One file that loads nothing, with tables that sort on a click.
std::string renderHtml(const Page &page);

/// In these two, a spreadsheet never takes text for a formula.
std::string renderCsv(const Table &table);
Expected<std::string> renderWorkbook(const Page &page);

} // namespace aoe::report

#endif // AOE_REPORT_PAGE_H
