#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/base/bytes.h"
#include "core/formats/zip/zip_directory.h"

namespace litelens {

template <typename T>
std::string stored_form(T value) {
  return std::string(as_text(std::as_bytes(std::span(&value, 1))));
}

// A change to a file: bytes inserted at one place, and some bytes replaced elsewhere.
struct Splice {
  std::uint64_t at = 0;
  std::string inserted;
  std::map<std::uint64_t, std::string> replaced;  // By position in the original.
};

// Keeps the zip at the end of `file` valid when the splice moves it.
void move_zip_along(const ZipPlace& zip, Bytes file, Splice& splice);

}  // namespace litelens
