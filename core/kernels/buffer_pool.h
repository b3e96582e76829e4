#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/kernels/array.h"

namespace litelens {

// Uninitialized, aligned for any vector, and padded by kArrayPadding.
std::shared_ptr<std::byte> allocate_buffer(std::size_t bytes);

class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  // With a limit it serves a rehearsal, and withholds every buffer of that size or more.
  explicit BufferPool(std::size_t withheld_from = SIZE_MAX) : withheld_from_(withheld_from) {}
  bool withholds(std::size_t bytes) const { return bytes >= withheld_from_; }

  // As allocate_buffer(). The memory comes back when its last owner lets go, on any thread.
  std::shared_ptr<std::byte> acquire(std::size_t bytes);

 private:
  struct Block {
    std::shared_ptr<std::byte> memory;
    std::size_t capacity = 0;
  };

  void recycle(Block block);

  std::size_t withheld_from_;
  std::mutex mutex_;
  std::vector<Block> idle_;  // Oldest first.
  std::size_t idle_bytes_ = 0;
  std::size_t live_bytes_ = 0;
  std::size_t peak_live_bytes_ = 0;
};

}  // namespace litelens
