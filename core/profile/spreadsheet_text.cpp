#include "core/profile/spreadsheet_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace litelens {
namespace {

// Numbers need only ASCII, so look-alikes of the space, the minus and the apostrophe become those.
char ascii_for(std::uint32_t code) {
  if (code < 0x80) return static_cast<char>(code);
  if (code == 0xa0 || code == 0x2009 || code == 0x202f || code == 0xfeff) return ' ';
  if (code == 0x2212 || code == 0x2013) return '-';
  return code == 0x2019 ? '\'' : '?';
}

std::string sheet_as_ascii(std::string_view file) {
  const auto byte = [&](std::size_t at) -> std::uint32_t {
    return at < file.size() ? static_cast<std::uint8_t>(file[at]) : 0;
  };
  std::string text;
  const bool little =
      file.starts_with("\xff\xfe") || (byte(0) != 0 && byte(1) == 0 && file.size() > 1);
  if (little || file.starts_with("\xfe\xff") || (byte(0) == 0 && byte(1) != 0)) {
    for (std::size_t at = 0; at + 1 < file.size(); at += 2) {
      text += ascii_for(little ? byte(at) | byte(at + 1) << 8 : byte(at) << 8 | byte(at + 1));
    }
    return text;
  }
  for (std::size_t at = 0; at < file.size(); ++at) {
    std::uint32_t code = byte(at);
    const auto continues = [&](std::size_t next) { return (byte(at + next) & 0xc0) == 0x80; };
    if (code >= 0xe0 && continues(1) && continues(2)) {
      code =
          std::max((code & 0xf) << 12 | (byte(at + 1) & 0x3f) << 6 | (byte(at + 2) & 0x3f), 0x80U);
      at += 2;
    } else if (code == 0xc2 && continues(1)) {
      code = byte(++at);
    }
    text += ascii_for(code);
  }
  return text;
}

// Counts outnumber the decimal commas in a row, so the commonest mark outside quotes separates.
char commonest_separator(std::string_view text) {
  constexpr std::string_view kSeparators = ";\t|,";
  std::size_t counts[kSeparators.size()] = {};
  bool quoted = false;
  for (const char letter : text) {
    if (letter == '"') quoted = !quoted;
    if (letter == '\n' || letter == '\r') quoted = false;
    const std::size_t which = kSeparators.find(letter);
    if (!quoted && which != std::string_view::npos) ++counts[which];
  }
  return kSeparators[std::ranges::max_element(counts) - counts];
}

// Without padding, and without what marks a number as text: '12 and ="12".
std::string bare_cell(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of(" \t'=\x1a");
  if (first == std::string_view::npos) return {};
  return std::string(cell.substr(first, cell.find_last_not_of(" \t\x1a") + 1 - first));
}

std::vector<std::string> cells_of_line(std::string_view line, char separator) {
  std::vector<std::string> cells;
  std::string cell;
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      cells.push_back(bare_cell(cell));
      cell.clear();
    } else {
      cell += letter;
    }
  }
  cells.push_back(bare_cell(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// "1,234,567" without its marks; nothing unless each stands before three digits.
std::optional<std::string> without_grouping(std::string_view digits) {
  const std::size_t first = digits.find_first_not_of("0123456789");
  if (first == std::string_view::npos) return std::string(digits);
  if (first == 0 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0 ||
      std::string_view(",. '").find(digits[first]) == std::string_view::npos) {
    return std::nullopt;
  }
  std::string plain(digits.substr(0, first));
  for (std::size_t at = first; at < digits.size(); at += 4) {
    if (digits[at] != digits[first]) return std::nullopt;
    plain += digits.substr(at + 1, 3);
  }
  return plain;
}

}  // namespace

SpreadsheetText::SpreadsheetText(std::string_view file)
    : text_(sheet_as_ascii(file)), separator_(commonest_separator(text_)) {}

void SpreadsheetText::for_each_row(const RowVisitor& visit) const {
  std::string_view rest = text_;
  std::optional<std::ptrdiff_t> margin;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(rest, [](char letter) { return letter == '\r' || letter == '\n'; }) -
        rest.begin());
    auto cells = cells_of_line(rest.substr(0, end), separator_);
    rest.remove_prefix(std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size()));
    if (cells.empty()) continue;
    const auto indent = std::ranges::find_if_not(cells, &std::string::empty) - cells.begin();
    if (!margin && std::ssize(cells) - indent >= 4) margin = indent;
    cells.erase(cells.begin(), cells.begin() + std::min(indent, margin.value_or(indent)));
    visit(line, cells);
  }
}

std::optional<double> number_in_cell(std::string_view cell, char decimal, bool whole) {
  const bool negative = cell.starts_with('-');
  if (negative || cell.starts_with('+')) cell.remove_prefix(1);
  std::optional<std::string> plain =
      whole && !cell.ends_with("000") ? without_grouping(cell) : std::nullopt;
  if (!plain) {
    const std::size_t end = std::min({cell.find(decimal), cell.find_first_of("eE"), cell.size()});
    plain = without_grouping(cell.substr(0, end));
    if (!plain) return std::nullopt;
    *plain += cell.substr(end);
    std::ranges::replace(*plain, decimal, '.');
  }
  double value = 0;
  const auto [end, error] = std::from_chars(plain->data(), plain->data() + plain->size(), value);
  if (error != std::errc() || end != plain->data() + plain->size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return negative ? -value : value;
}

}  // namespace litelens
