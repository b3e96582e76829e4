#include "core/base/text_file.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/base/error.h"

namespace litelens {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
  std::string_view bytes;  // As long as one unit of the encoding.
  const char* encoding;
};

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
constexpr std::array kWideMarks{
    ByteOrderMark{"\xff\xfe\0\0"sv, "UTF-32LE"}, ByteOrderMark{"\0\0\xfe\xff"sv, "UTF-32BE"},
    ByteOrderMark{"\xff\xfe", "UTF-16LE"}, ByteOrderMark{"\xfe\xff", "UTF-16BE"}};

// A broken unit becomes U+FFFD.
std::string converted_to_utf8(std::string_view wide, const ByteOrderMark& mark) {
  constexpr std::string_view kReplacement = "\xef\xbf\xbd";
  std::string text(wide.size() / 2 * 3, '\0');
  iconv_t converter = iconv_open("UTF-8", mark.encoding);
  require(reinterpret_cast<std::intptr_t>(converter) != -1,
          "this system cannot read {} text; save the file as UTF-8", mark.encoding);
  char* in = const_cast<char*>(wide.data());
  char* out = text.data();
  std::size_t in_left = wide.size();
  std::size_t out_left = text.size();
  while (iconv(converter, &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ) {
    in += mark.bytes.size();
    in_left -= mark.bytes.size();
    out = std::ranges::copy(kReplacement, out).out;
    out_left -= kReplacement.size();
  }
  iconv_close(converter);
  text.resize(text.size() - out_left);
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
