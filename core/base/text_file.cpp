#include "core/base/text_file.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace litelens {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
  std::string_view bytes;  // As long as one unit of the encoding.
  bool big_endian;
};

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
constexpr std::array kWideMarks{ByteOrderMark{"\xff\xfe\0\0"sv, false},
                                ByteOrderMark{"\0\0\xfe\xff"sv, true},
                                ByteOrderMark{"\xff\xfe", false}, ByteOrderMark{"\xfe\xff", true}};

// A broken unit becomes U+FFFD. A character that is cut off at the end is left out.
std::string converted_to_utf8(std::string_view wide, const ByteOrderMark& mark) {
  const std::size_t width = mark.bytes.size();
  const auto unit_at = [&](std::size_t at) {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < width; ++i) {
      unit =
          unit << 8 | static_cast<unsigned char>(wide[at + (mark.big_endian ? i : width - 1 - i)]);
    }
    return unit;
  };
  std::string text;
  for (std::size_t at = 0; at + width <= wide.size(); at += width) {
    std::uint32_t value = unit_at(at);
    if (width == 2 && (value & 0xFC00) == 0xD800) {
      if (at + 4 > wide.size()) break;
      if (const std::uint32_t low = unit_at(at + 2); (low & 0xFC00) == 0xDC00) {
        value = 0x10000 + ((value & 0x3FF) << 10 | (low & 0x3FF));
        at += 2;
      }
    }
    const auto character = static_cast<utf8proc_int32_t>(value);
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto length = utf8proc_encode_char(
        utf8proc_codepoint_valid(character) ? character : 0xFFFD, encoded.data());
    text.append(reinterpret_cast<const char*>(encoded.data()), length);
  }
  return text;
}

}  // namespace

DecodedText::DecodedText(Bytes file) {
  const std::string_view bytes = as_text(file);
  const auto mark = std::ranges::find_if(
      kWideMarks, [&](const ByteOrderMark& wide) { return bytes.starts_with(wide.bytes); });
  if (mark == kWideMarks.end()) {
    in_place_ = bytes.substr(bytes.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0);
  } else {
    converted_ = converted_to_utf8(bytes.substr(mark->bytes.size()), *mark);
  }
}

bool starts_as_text(Bytes file) {
  const DecodedText decoded(file.first(std::min<std::size_t>(file.size(), 4096)));
  const std::string_view head = decoded.view();
  const auto controls = std::ranges::count_if(head, [](unsigned char c) {
    return c < ' ' && c != '\n' && c != '\r' && c != '\t' && c != '\x1b';
  });
  return !file.empty() && head.find('\0') == std::string_view::npos &&
         controls * 20 <= std::ssize(head);
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

}  // namespace litelens
