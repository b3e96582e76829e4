#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"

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

// Where the zip at the end of a model keeps its offsets.
struct AppendedZip {
  std::uint64_t start = 0;   // Of its first entry.
  std::uint64_t origin = 0;  // What its offsets count from: the file's start, or its own.
  std::vector<std::uint64_t> offset_fields;

  static std::optional<AppendedZip> find(Bytes file);

  // Keeps the zip valid when the splice moves it.
  void follow(Bytes file, Splice& splice) const;
};

}  // namespace litelens
