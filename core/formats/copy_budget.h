#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/base/error.h"

namespace litelens {

// Bounds what decoding may copy. A small file can name one large vector a million times.
class CopyBudget {
 public:
  // `complaint` is what fails when it is used up, and must outlive it.
  explicit CopyBudget(std::size_t file_bytes, std::string_view complaint = kSameDataTooOften)
      : left_(std::min((std::uint64_t{32} << 20) + 64 * std::uint64_t{file_bytes},
                       std::uint64_t{4} << 30)),
        complaint_(complaint) {}

  void spend(std::uint64_t bytes) {
    require(bytes <= left_, "{}", complaint_);
    left_ -= bytes;
  }

 private:
  static constexpr std::string_view kSameDataTooOften =
      "its tables refer to the same data so often that they would not fit in memory. The file is "
      "damaged; convert or download it again.";

  std::uint64_t left_;
  std::string_view complaint_;
};

}  // namespace litelens
