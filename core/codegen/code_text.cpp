#include "core/codegen/code_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "core/base/text.h"

namespace litelens::codegen {
namespace {

constexpr char32_t kBrokenByte = 0xDC00;  // Plus the byte.

// Takes one character, or one broken byte, off the front.
char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = std::max(std::countl_one(lead), 1);
  if (valid_utf8_bytes(text.substr(0, length)) != length) {
    text.remove_prefix(1);
    return kBrokenByte + lead;
  }
  char32_t code = length == 1 ? lead : lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) code = code << 6 | (next & 0x3F);
  text.remove_prefix(length);
  return code;
}

// `escape` spells whatever is not harmless in every language.
template <typename Escape>
std::string quoted_literal(std::string_view text, const Escape& escape) {
  std::string literal = "\"";
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_character(text);
    // A question mark can begin a trigraph.
    if (code >= ' ' && code <= '~' && code != '"' && code != '\\' && code != '?') {
      literal += static_cast<char>(code);
    } else {
      literal +=
          escape(static_cast<std::uint32_t>(code), before.substr(0, before.size() - text.size()));
    }
  }
  return literal + '"';
}

std::vector<std::string> name_words(std::string_view text) {
  constexpr std::size_t kLongestName = 60;
  std::vector<std::string> words(1);
  for (const char letter : ascii_lower(text.substr(0, kLongestName))) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  if (words.empty() || words.back() != "model") words.emplace_back("model");
  if (words.size() == 1 || words.front().front() <= '9') words.insert(words.begin(), "my");
  return words;
}

}  // namespace

std::string cpp_literal(std::string_view text) {
  return quoted_literal(text, [](std::uint32_t, std::string_view bytes) {
    std::string escapes;
    for (const char byte : bytes)
      escapes += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    return escapes;
  });
}

std::string java_literal(std::string_view text) {
  return quoted_literal(text, [](std::uint32_t code, std::string_view) {
    // Java reads \u before it looks for the end of a literal, so ASCII must not be spelled so.
    if (code < 0x80) return fmt::format("\\{:03o}", code);
    if (code < 0x10000) return fmt::format("\\u{:04x}", code);
    return fmt::format("\\u{:04x}\\u{:04x}", 0xD800 + ((code - 0x10000) >> 10),
                       0xDC00 + (code & 0x3FF));
  });
}

std::string python_literal(std::string_view text) {
  return quoted_literal(text, [](std::uint32_t code, std::string_view) {
    if (code < 0x100) return fmt::format("\\x{:02x}", code);
    return code < 0x10000 ? fmt::format("\\u{:04x}", code) : fmt::format("\\U{:08x}", code);
  });
}

std::string snake_case_name(std::string_view text) {
  std::string name;
  for (const std::string& word : name_words(text)) name += (name.empty() ? "" : "_") + word;
  return name;
}

std::string camel_case_name(std::string_view text) {
  std::string name;
  for (std::string& word : name_words(text)) {
    if (word.front() >= 'a') word.front() = static_cast<char>(word.front() - 'a' + 'A');
    name += word;
  }
  return name;
}

std::string float_literals(std::span<const float> numbers, std::string_view suffix) {
  std::string list;
  for (const float number : numbers) {
    const std::string digits = fmt::format("{}", number);
    list += fmt::format("{}{}{}{}", list.empty() ? "" : ", ", digits,
                        digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
  }
  return list;
}

std::string added_term(std::int64_t number) {
  return number == 0 ? "" : fmt::format(" {} {}", number < 0 ? '-' : '+', std::abs(number));
}

std::string fill_in(std::string_view form, Blanks blanks) {
  std::string text;
  for (std::size_t at = form.find('@'); at != std::string_view::npos; at = form.find('@')) {
    text += form.substr(0, at);
    form.remove_prefix(at + 1);
    const std::string_view name = form.substr(0, form.find('@'));
    const auto* blank = std::ranges::find(blanks, name, &Blanks::value_type::first);
    if (blank == blanks.end() || name.size() == form.size()) {
      text += '@';
    } else {
      text += blank->second;
      form.remove_prefix(name.size() + 1);
    }
  }
  return text += form;
}

}  // namespace litelens::codegen
