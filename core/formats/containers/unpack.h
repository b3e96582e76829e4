#pragma once

#include <functional>

#include "core/formats/packed_files.h"
#include "core/formats/zip/inflater.h"

// Errors give the cause and leave it to the caller to name the file.
namespace litelens {

// What is left of limits::kUnpackedBytes while one file is opened.
class UnpackBudget {
 public:
  UnpackBudget();
  std::uint64_t left() const { return left_; }
  void spend(std::uint64_t bytes);

 private:
  std::uint64_t left_;
};

// Hands over the content in pieces, then checks its size and checksum.
void stream_packed_file(const PackedFile& file, const std::function<void(Bytes)>& take,
                        const Progress& progress);

SharedBytes unpack_file(const PackedFile& file, UnpackBudget& budget, const Progress& progress);

// Up to `count` first bytes; fewer where the data is damaged.
std::string peek_packed_file(const PackedFile& file, std::size_t count, UnpackBudget& budget);

std::string peek_gzip(Bytes gzip, std::size_t count, UnpackBudget& budget);
SharedBytes unpack_gzip(Bytes gzip, UnpackBudget& budget, const Progress& progress);

}  // namespace litelens
