#include "core/base/csv_numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr unsigned kShowsPoint = 1;
constexpr unsigned kShowsComma = 2;

// With typographic spaces, minus signs and apostrophes as plain ones, and without what marks a
// number as text: '12 and ="12".
std::string plain_number(std::string_view cell) {
  constexpr std::array<std::array<std::string_view, 2>, 6> kLookAlikes{{{"\u00a0", " "},
                                                                        {"\u2009", " "},
                                                                        {"\u202f", " "},
                                                                        {"\u2212", "-"},
                                                                        {"\u2013", "-"},
                                                                        {"\u2019", "'"}}};
  std::string text;
  while (!cell.empty()) {
    const auto alike = std::ranges::find_if(kLookAlikes, [&](const auto& pair) {
      return (cell[0] & 0x80) != 0 && cell.starts_with(pair[0]);
    });
    const bool found = alike != kLookAlikes.end();
    text += found ? (*alike)[1][0] : cell[0];
    cell.remove_prefix(found ? (*alike)[0].size() : 1);
  }
  text.erase(0, text.find_first_not_of(" '=\""));
  text.erase(text.find_last_not_of(" \"") + 1);
  return text;
}

// "1,234,567" without its marks; anything else as it is.
std::string without_thousands(std::string_view digits) {
  const std::size_t first = digits.find_first_of(",. '");
  if (first == 0 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0) {
    return std::string(digits);
  }
  std::string plain(digits.substr(0, first));
  for (std::size_t at = first; at < digits.size(); at += 4) {
    if (digits[at] != digits[first]) return std::string(digits);
    plain += digits.substr(at + 1, 3);
  }
  return plain;
}

std::optional<double> number_with_mark(std::string_view text, char decimal) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t end = std::min({text.find(decimal), text.find_first_of("eE"), text.size()});
  std::string plain = without_thousands(text.substr(0, end)).append(text.substr(end));
  if (plain.starts_with('-') || plain.find(decimal == '.' ? ',' : '.') != std::string::npos) {
    return std::nullopt;
  }
  std::ranges::replace(plain, ',', '.');
  const auto value = number_from<double>(plain);
  return value && negative ? std::optional(-*value) : value;
}

struct CellReadings {
  std::optional<double> by_point;
  std::optional<double> by_comma;

  explicit CellReadings(std::string_view cell) {
    const std::string text = plain_number(cell);
    by_point = number_with_mark(text, '.');
    by_comma = number_with_mark(text, ',');
  }

  CellReadings& as_counts() {
    for (std::optional<double>* value : {&by_point, &by_comma}) {
      const double number = value->value_or(0);
      if (!(number >= 0 && number < 0x1p63) || number != std::floor(number)) value->reset();
    }
    return *this;
  }

  unsigned shows() const {
    if (by_point.has_value() == by_comma.has_value()) return 0;
    return by_point ? kShowsPoint : kShowsComma;
  }

  const std::optional<double>& by(char mark) const { return mark == '.' ? by_point : by_comma; }
};

// Most cells: a number whose point, if it has one, cannot stand for thousands.
std::optional<double> evident_number(std::string_view cell) {
  const std::size_t point = cell.find('.');
  if (point != std::string_view::npos && cell.size() >= point + 4 &&
      (cell.size() == point + 4 || cell[point + 4] == 'e' || cell[point + 4] == 'E')) {
    return std::nullopt;
  }
  return number_from<double>(cell);
}

bool has_mark(std::string_view cell, char mark) { return cell.find(mark) != cell.npos; }

[[noreturn]] void fail_on_unclear_mark(std::string_view cell) {
  fail(
      "in '{}', it is unclear whether that is a decimal mark or a thousands mark; a spreadsheet "
      "may have taken one for the other. Use the original file, or save it with decimal points "
      "and without thousands marks",
      printable(first_characters(cell, 40)));
}

}  // namespace

bool is_csv_number(std::string_view cell) {
  const CellReadings readings(cell);
  return std::isfinite(readings.by_point.value_or(readings.by_comma.value_or(NAN)));
}

bool CsvNumbers::see_real(std::string_view cell) {
  if (evident_number(cell)) {
    if (has_mark(cell, '.')) shown_by_reals_ |= kShowsPoint;
    return true;
  }
  const CellReadings readings(cell);
  const unsigned shown = readings.shows();
  if (has_mark(cell, shown == kShowsPoint ? '.' : ',')) shown_by_reals_ |= shown;
  return readings.by_point || readings.by_comma;
}

void CsvNumbers::see_count(std::string_view cell) {
  if (!number_from<std::uint64_t>(cell)) shown_by_counts_ |= CellReadings(cell).as_counts().shows();
}

char CsvNumbers::mark_among(unsigned shown) const {
  if (shown == kShowsPoint || (shown == 0 && point_by_default_)) return '.';
  return shown == kShowsComma ? ',' : '\0';
}

std::optional<double> CsvNumbers::real(std::string_view cell) const {
  if (const auto value = evident_number(cell)) return value;
  const CellReadings readings(cell);
  if (!has_mark(cell, '.') && !has_mark(cell, ',')) return readings.by_point;
  if (!readings.by_point && !readings.by_comma) return std::nullopt;
  char mark = mark_among(shown_by_reals_ | shown_by_counts_);
  if (readings.shows() != 0) mark = readings.by_point ? '.' : ',';
  const bool confirmed = shown_by_reals_ == (mark == '.' ? kShowsPoint : kShowsComma);
  if (mark == '\0' || !(has_mark(cell, mark) || confirmed)) fail_on_unclear_mark(cell);
  return readings.by(mark);
}

std::optional<std::uint64_t> CsvNumbers::count(std::string_view cell) const {
  if (const auto value = number_from<std::uint64_t>(cell)) return value;
  const CellReadings readings = CellReadings(cell).as_counts();
  char mark = readings.by_point ? '.' : ',';
  if (readings.shows() == 0 && readings.by_point != readings.by_comma) {
    mark = mark_among(shown_by_counts_ != 0 ? shown_by_counts_ : shown_by_reals_);
    if (mark == '\0') fail_on_unclear_mark(cell);
  }
  const auto value = readings.by(mark);
  return value ? std::optional(static_cast<std::uint64_t>(*value)) : std::nullopt;
}

}  // namespace litelens
