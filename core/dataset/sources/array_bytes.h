#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/dataset/sources/block_cache.h"

namespace litelens {

// Random access to an .npy file, alone or inside an .npz, in bounded memory. Safe to share between
// threads.
class ArrayBytes {
 public:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t packed_bytes = 0;
    std::uint64_t bytes = 0;
    bool deflated = false;
    std::optional<std::uint32_t> crc;
  };

  // Fails if so few packed bytes cannot hold so many.
  explicit ArrayBytes(const Place& place);
  ~ArrayBytes();

  std::uint64_t size() const { return place_.bytes; }

  // For samples. Deflated data can only be read forwards, so one cursor inflates it for all threads
  // and leaves what it passes in the cache.
  void read(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> out,
            BlockCache& cache);

  // A part that is read once, such as the header. It leaves nothing behind in memory.
  std::vector<std::byte> peek(const std::filesystem::path& path, std::uint64_t offset,
                              std::uint64_t most) const;

  // The blocks that this array has inflated for read().
  std::uint64_t inflated_blocks() const { return inflated_blocks_; }

 private:
  class Cursor;
  BlockCache::Block inflate_to(const std::filesystem::path& path, std::uint64_t block,
                               BlockCache& cache);

  Place place_;
  std::uint64_t owner_ = BlockCache::new_owner();
  std::atomic<std::size_t> waiting_ = 0;
  std::mutex mutex_;
  std::unique_ptr<Cursor> cursor_;
  std::map<std::uint64_t, std::unique_ptr<Cursor>> restarts_;  // By block, for going back.
  std::uint64_t inflated_blocks_ = 0;
};

}  // namespace litelens
