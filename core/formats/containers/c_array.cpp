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

// Any run of byte literals counts, so declarations may be in any style, or missing as in the
// output of `xxd -i < model.tflite`.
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
    if (has_tflite_identifier(bytes_of(run))) {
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
