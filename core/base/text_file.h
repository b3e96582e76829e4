#pragma once

#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace litelens {

// A file's bytes as text: UTF-8, or what a byte order mark says. Nothing is guessed; bytes that are
// not UTF-8 stay, for printable() to show. UTF-8 is not copied, so `file` must outlive this.
class DecodedText {
 public:
  explicit DecodedText(Bytes file);

  // UTF-8, without the mark.
  std::string_view view() const { return is_in_place() ? in_place_ : converted_; }

  bool is_in_place() const { return converted_.empty(); }

 private:
  std::string_view in_place_;
  std::string converted_;
};

// Whether a file begins as text does, without NULs and with few other control characters.
bool starts_as_text(Bytes file);

// Removes the first line from `text`, and returns it without its LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

}  // namespace litelens
