#include "core/base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

namespace litelens {
namespace {

struct CodePoint {
  char32_t value = 0;
  std::size_t length = 1;
  bool valid = true;  // Otherwise it stands for one byte that is not UTF-8.
};

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead};
  utf8proc_int32_t value = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &value);
  if (length <= 0) return {.value = lead, .valid = false};
  return {static_cast<char32_t>(value), static_cast<std::size_t>(length)};
}

// Controls, line separators, direction overrides, and the two code points that XML forbids.
bool needs_escape(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

std::string escaped(std::string_view text, bool keep_line_feeds) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto [value, length, valid] = first_code_point(text);
    if (valid && (!needs_escape(value) || (keep_line_feeds && value == '\n'))) {
      result += text.substr(0, length);
    } else if (length == 1) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else {
      result += fmt::format("\\u{:04x}", static_cast<unsigned>(value));
    }
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string human_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::string_view kPrefixes = "KMGTPE";
  double value = static_cast<double>(bytes) / 1024;
  std::size_t prefix = 0;
  for (; value >= 1023.95; ++prefix) value /= 1024;
  return fmt::format("{:.1f} {}iB", value, kPrefixes[prefix]);
}

std::string human_count(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  constexpr std::string_view kPrefixes = "kMGTPE";
  double value = static_cast<double>(number) / 1000;
  std::size_t prefix = 0;
  for (; value >= 999.5; ++prefix) value /= 1000;
  return fmt::format("{:.3g} {}", value, kPrefixes[prefix]);
}

std::string printable(std::string_view text) { return escaped(text, false); }

std::string printable_lines(std::string_view text) { return escaped(text, true); }

std::size_t valid_utf8_bytes(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    const CodePoint next = first_code_point(text.substr(at));
    if (!next.valid) break;
    at += next.length;
  }
  return at;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const CodePoint next = first_code_point(text);
    width += next.length == 1 ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(next.value));
    text.remove_prefix(next.length);
  }
  return width;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end += first_code_point(text.substr(end)).length;
  return text.substr(0, end);
}

std::string_view last_characters_within(std::string_view text, std::size_t bytes) {
  while (text.size() > bytes) text.remove_prefix(first_code_point(text).length);
  return text;
}

std::string spreadsheet_cell(std::string_view text) {
  std::string cell = printable(text);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos &&
      std::string_view("=+-@").find(cell[first]) != std::string::npos) {
    cell.insert(0, 1, '\'');
  }
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace litelens
