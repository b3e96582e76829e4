#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace litelens {

// Random access to an .npy file, alone or inside an .npz, in constant memory. Safe to share
// between threads.
class ArrayBytes {
 public:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t packed_bytes = 0;
    std::uint64_t bytes = 0;
    bool deflated = false;
    std::optional<std::uint32_t> crc;
  };

  explicit ArrayBytes(const Place& place);
  ~ArrayBytes();

  std::uint64_t size() const { return place_.bytes; }

  void read(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> out);

  // The first bytes, leaving nothing behind in memory.
  std::vector<std::byte> peek(const std::filesystem::path& path, std::size_t most) const;

 private:
  // Deflated data can only be read forwards. Threads read nearly in order, so each finds a cursor
  // that has stopped a little before its sample.
  class Cursor;
  std::unique_ptr<Cursor> take_cursor(std::uint64_t offset);

  Place place_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Cursor>> idle_;
};

}  // namespace litelens
