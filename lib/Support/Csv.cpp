#include "aoe/Support/Csv.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using llvm::StringRef;

namespace aoe {

constexpr llvm::StringLiteral noBreakSpace = "\xC2\xA0";

static StringRef trimCell(StringRef cell) {
  do
    cell = cell.trim();
  while (cell.consume_front(noBreakSpace) || cell.consume_back(noBreakSpace));
  return cell;
}

static std::string toKey(StringRef name) {
  std::string key;
  for (; !name.empty(); name = name.drop_front()) {
    // Both spellings of the micro sign.
    if (name.starts_with("\xC2\xB5") || name.starts_with("\xCE\xBC"))
      key += 'u';
    else if (llvm::isAlnum(name.front()))
      key += llvm::toLower(name.front());
  }
  return key;
}

std::optional<CsvReader>
CsvReader::open(StringRef text,
                llvm::function_ref<bool(const CsvReader &)> isHeader) {
  constexpr int maxTitleRows = 50;
  constexpr size_t maxTitleBytes = 1 << 16;
  for (char separator : {',', ';', '\t', '|'}) {
    CsvReader reader(text.take_front(maxTitleBytes), separator);
    for (int row = 0; row <= maxTitleRows && !reader.rest.empty(); ++row) {
      reader.readRow();
      if (reader.cells.size() < 2)
        continue;
      reader.keys.clear();
      llvm::transform(reader.cells, std::back_inserter(reader.keys), toKey);
      reader.header = reader.cells;
      if (!isHeader(reader))
        continue;
      while (!reader.header.empty() && trimCell(reader.header.back()).empty())
        reader.header.pop_back();
      reader.rest = text.drop_front(reader.rest.data() - text.data());
      return reader;
    }
  }
  return std::nullopt;
}

std::optional<size_t>
CsvReader::findColumn(std::initializer_list<StringRef> names) const {
  for (StringRef name : names)
    if (auto found = llvm::find(keys, toKey(name)); found != keys.end())
      return found - keys.begin();
  return std::nullopt;
}

void CsvReader::readQuoted(std::string &cell) {
  while (true) {
    StringRef part = rest.take_front(rest.find('"'));
    cell += part;
    nextLine += int64_t(part.count('\n'));
    rest = rest.drop_front(part.size());
    isQuoteOpen = !rest.consume_front("\"");
    if (!rest.consume_front("\""))
      return;
    cell += '"';
  }
}

void CsvReader::readRow() {
  cells.clear();
  rowLine = nextLine++;
  do {
    std::string &cell = cells.emplace_back();
    rest = rest.ltrim(' ');
    if (rest.consume_front("\""))
      readQuoted(cell);
    StringRef plain = rest.take_until([&](char character) {
      return character == separator || character == '\n' || character == '\r';
    });
    cell += plain;
    rest = rest.drop_front(plain.size());
  } while (rest.consume_front({&separator, 1}));
  rest.consume_front("\r");
  rest.consume_front("\n");
}

bool CsvReader::next() {
  while (!rest.empty()) {
    readRow();
    bool repeatsHeader =
        cells.size() >= header.size() &&
        std::equal(header.begin(), header.end(), cells.begin());
    if (!repeatsHeader && llvm::any_of(cells, [](StringRef cell) {
          return !trimCell(cell).empty();
        }))
      return true;
  }
  return false;
}

Error CsvReader::checkRow() const {
  if (isQuoteOpen)
    return makeError("a quotation mark is never closed");
  if (cells.size() < header.size() ||
      llvm::any_of(llvm::drop_begin(cells, header.size()),
                   [](StringRef cell) { return !trimCell(cell).empty(); }))
    return makeError("the row has {} cells, but the header has {}",
                     cells.size(), header.size());
  return Error::success();
}

StringRef CsvReader::get(std::optional<size_t> column) const {
  StringRef cell =
      column && *column < cells.size() ? trimCell(cells[*column]) : "";
  return cell.equals_insensitive("N/A") || cell == "#N/A" ? "" : cell;
}

Expected<std::optional<double>>
CsvReader::getNumber(std::optional<size_t> column) const {
  StringRef cell = get(column);
  if (cell.empty() || cell == "-" || cell.equals_insensitive("null") ||
      cell.equals_insensitive("NA") || cell.equals_insensitive("NaN"))
    return std::nullopt;
  size_t comma = cell.rfind(',');
  size_t point = cell.rfind('.');
  bool hasDecimalComma = comma != StringRef::npos && cell.count(',') == 1 &&
                         (point == StringRef::npos
                              ? separator != ',' || cell.size() - comma != 4 ||
                                    cell.starts_with("0")
                              : comma > point);
  std::string digits;
  for (char character : cell)
    if (character == (hasDecimalComma ? ',' : '.'))
      digits += '.';
    else if (llvm::isASCII(character) && !StringRef(",. '").contains(character))
      digits += character;
  double number = 0;
  if (digits.empty() || !llvm::to_float(digits, number) ||
      !std::isfinite(number))
    return makeError("'{}' in the column '{}' is not a number", cell,
                     trimCell(header[*column]));
  return number;
}

std::string formatCsvCell(StringRef text) {
  if (text.find_first_of(",\"\r\n") == StringRef::npos)
    return text.str();
  return fmt::format(
      "\"{}\"", fmt::join(llvm::to_vector(llvm::split(text, '"')), "\"\""));
}

} // namespace aoe
