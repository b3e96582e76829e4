#include <charconv>

#include "core/formats/containers/archives.h"
#include "core/formats/tflite/reader.h"

namespace litelens {
namespace {

bool is_c_word_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

std::optional<char> c_byte_literal(std::string_view word) {
  const bool negative = word.starts_with('-');
  if (negative) word.remove_prefix(1);
  int base = word.starts_with('0') ? 8 : 10;
  if (word.starts_with("0x") || word.starts_with("0X")) {
    base = 16;
    word.remove_prefix(2);
  }
  unsigned value = 0;
  const char* begin = word.data();
  const char* end = begin + word.size();
  const auto result = std::from_chars(begin, end, value, base);
  const std::string_view suffix(result.ptr, end);
  if (result.ec != std::errc() || value > 255 ||
      !(suffix.empty() || suffix == "u" || suffix == "U")) {
    return std::nullopt;
  }
  return static_cast<char>(negative ? 0U - value : value);
}

// Removes an escape, without its backslash, from `text`. Writers of such strings give hex escapes
// two digits.
std::optional<char> take_c_escape(std::string_view& text) {
  const bool hex = text[0] == 'x';
  const std::string_view digits = hex ? text.substr(1, 2) : text.substr(0, 3);
  const char* begin = digits.data();
  unsigned value = 0;
  const auto [end, error] = std::from_chars(begin, begin + digits.size(), value, hex ? 16 : 8);
  if (error == std::errc()) {
    text.remove_prefix(end - begin + (hex ? 1 : 0));
    return static_cast<char>(value);
  }
  const char letter = text[0];
  text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  if (letter == '\r' || letter == '\n') return std::nullopt;
  const std::size_t known = std::string_view("abtnvfr").find(letter);
  return known == std::string_view::npos ? letter : static_cast<char>('\a' + known);
}

// Removes the rest of a string or character literal from `source`. An open one ends with its line.
void take_c_literal(char quote, std::string_view& source, std::string& bytes) {
  while (!source.empty()) {
    const char letter = source[0];
    source.remove_prefix(1);
    if (letter == quote || letter == '\n' || letter == '\r') return;
    if (letter != '\\' || source.empty()) {
      bytes += letter;
    } else if (const auto escaped = take_c_escape(source)) {
      bytes += *escaped;
    }
  }
}

// Takes the next word, or else one character, past comments and white space.
std::string_view take_c_token(std::string_view& source) {
  const auto skip_past = [&](std::string_view end) {
    const std::size_t found = source.find(end, 2);
    source.remove_prefix(found == std::string_view::npos ? source.size() : found + end.size());
  };
  while (!source.empty()) {
    if (static_cast<unsigned char>(source[0]) <= ' ' || source[0] == '\\') {
      source.remove_prefix(1);
    } else if (source.starts_with("//")) {
      skip_past("\n");
    } else if (source.starts_with("/*")) {
      skip_past("*/");
    } else {
      break;
    }
  }
  std::size_t length = std::min<std::size_t>(1, source.size());
  if (length > 0 && (source[0] == '-' || is_c_word_character(source[0]))) {
    while (length < source.size() && is_c_word_character(source[length])) ++length;
  }
  const std::string_view token = source.substr(0, length);
  source.remove_prefix(length);
  return token;
}

}  // namespace

// Any run of byte, character or string literals counts, so declarations may be in any style, or
// missing as in the output of `xxd -i < model.tflite`.
Container read_c_arrays(std::string_view source, const Progress& progress) {
  const std::size_t total = source.size();
  Container container{.kind = "c-array"};
  std::string_view name = "array";
  std::string_view previous;
  std::string run;
  for (std::size_t tokens = 0;; ++tokens) {
    if (tokens % (1 << 20) == 0) progress.step(total - source.size(), total);
    const std::string_view token = take_c_token(source);
    if (token == ",") continue;
    if (const auto byte = c_byte_literal(token)) {
      run += *byte;
      continue;
    }
    if (token == "\"" || token == "'") {
      take_c_literal(token[0], source, run);
      continue;
    }
    // A model begins with a small offset, which no ordinary string does.
    if (has_tflite_identifier(bytes_of(run)) && run[3] == '\0') {
      const std::size_t size = run.size();
      container.files.push_back({.name = std::string(name.substr(0, 255)),
                                 .size = size,
                                 .packed = SharedBytes::own(std::exchange(run, {}))});
      require_entry_count(container.files.size());
    }
    run.clear();
    if (token.empty()) return container;
    if (token == "[" && !previous.empty() && is_c_word_character(previous[0])) name = previous;
    previous = token;
  }
}

}  // namespace litelens
