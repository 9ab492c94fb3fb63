#include "aoe/Report/Page.h"

#include <cmath>

using llvm::StringRef;

namespace aoe::report {

Value Value::enumerated(std::string name, std::string text) {
  Value value(std::move(text));
  value.name = std::move(name);
  return value;
}

Value Value::formatted(double number, std::string text) {
  Value value(std::move(text));
  value.number = number;
  return value;
}

/// Three significant digits, in the largest unit that fits.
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
  if (!value.number || !value.text.empty())
    return value.text;
  double number = *value.number;
  switch (kind) {
  case Kind::Microseconds:
    return formatScaled(number, 1000, {"us", "ms", "s"});
  case Kind::Bytes:
    return formatScaled(number, 1024, {"B", "KiB", "MiB", "GiB"});
  case Kind::Share:
    return fmt::format("{:.1f}{}", 100 * number,
                       std::isfinite(number) ? "%" : "");
  default:
    return fmt::format(
        "{:.{}f}", number,
        kind == Kind::Number || number != std::round(number) ? 2 : 0);
  }
}

std::vector<const Table *> listTables(const Page &page) {
  std::vector<const Table *> tables;
  for (const Section &section : page.sections)
    if (const auto *table = std::get_if<Table>(&section))
      tables.push_back(table);
  return tables;
}

} // namespace aoe::report
