#pragma once

#include <algorithm>
#include <cstdio>

#include "core/base/bytes.h"

namespace litelens {

// A file in memory, for a C library that reads through callbacks.
struct MemoryStream {
  Bytes bytes;
  std::int64_t position = 0;

  std::int64_t read(void* out, std::int64_t wanted) {
    const std::int64_t given = std::min(wanted, std::ssize(bytes) - position);
    if (given <= 0) return 0;
    std::memcpy(out, bytes.data() + position, given);
    position += given;
    return given;
  }

  // As lseek().
  std::int64_t seek(std::int64_t offset, int whence) {
    constexpr std::int64_t kFarthest = std::int64_t{1} << 60;
    const std::int64_t origin = whence == SEEK_SET   ? 0
                                : whence == SEEK_CUR ? position
                                                     : std::ssize(bytes);
    if (offset < -origin || offset > kFarthest - origin) return -1;
    return position = origin + offset;
  }
};

}  // namespace litelens
