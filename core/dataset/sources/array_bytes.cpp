#include "core/dataset/sources/array_bytes.h"

#include <zlib.h>

#include <algorithm>
#include <new>

#include "core/base/error.h"
#include "core/dataset/sources/file_reader.h"

namespace litelens {

class ArrayBytes::Cursor {
 public:
  explicit Cursor(const Place& place) : place_(place) {
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Cursor() { inflateEnd(&stream_); }
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  std::uint64_t position() const { return position_; }

  void read(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> out) {
    std::vector<std::byte> skipped(std::min<std::uint64_t>(offset - position_, kChunk));
    while (position_ < offset) {
      inflate_into(path,
                   std::span(skipped).first(std::min<std::uint64_t>(offset - position_, kChunk)));
    }
    for (std::size_t at = 0; at < out.size(); at += kChunk) {
      inflate_into(path, out.subspan(at, std::min(kChunk, out.size() - at)));
    }
    require(position_ < place_.bytes || place_.crc.value_or(crc_) == crc_, kDamaged);
  }

 private:
  static constexpr std::size_t kChunk = 1 << 16;
  static constexpr std::string_view kDamaged = "the compressed array is damaged; save it again";

  void inflate_into(const std::filesystem::path& path, std::span<std::byte> out) {
    auto* const start = reinterpret_cast<Bytef*>(out.data());
    stream_.next_out = start;
    stream_.avail_out = static_cast<uInt>(out.size());
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0 && consumed_ < place_.packed_bytes) {
        packed_.resize(std::min<std::uint64_t>(kChunk, place_.packed_bytes - consumed_));
        read_file_part(path, place_.offset + consumed_, packed_);
        consumed_ += packed_.size();
        stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
        stream_.avail_in = static_cast<uInt>(packed_.size());
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      require(status == Z_OK || (status == Z_STREAM_END && stream_.avail_out == 0), kDamaged);
    }
    crc_ = static_cast<std::uint32_t>(crc32_z(crc_, start, out.size()));
    position_ += out.size();
  }

  Place place_;
  z_stream stream_{};
  std::vector<std::byte> packed_;
  std::uint64_t consumed_ = 0;
  std::uint64_t position_ = 0;
  std::uint32_t crc_ = 0;
};

ArrayBytes::ArrayBytes(const Place& place) : place_(place) {}
ArrayBytes::~ArrayBytes() = default;

std::unique_ptr<ArrayBytes::Cursor> ArrayBytes::take_cursor(std::uint64_t offset) {
  const std::scoped_lock lock(mutex_);
  std::ranges::sort(idle_, {}, &Cursor::position);
  const auto after = std::ranges::upper_bound(idle_, offset, {}, &Cursor::position);
  if (after == idle_.begin()) {
    constexpr std::size_t kMostIdle = 64;
    if (idle_.size() >= kMostIdle) idle_.pop_back();
    return std::make_unique<Cursor>(place_);
  }
  auto cursor = std::move(*(after - 1));
  idle_.erase(after - 1);
  return cursor;
}

void ArrayBytes::read(const std::filesystem::path& path, std::uint64_t offset,
                      std::span<std::byte> out) {
  if (!place_.deflated) return read_file_part(path, place_.offset + offset, out);
  auto cursor = take_cursor(offset);
  cursor->read(path, offset, out);
  const std::scoped_lock lock(mutex_);
  // Kept for every array of a large folder, cursors would add up.
  constexpr std::uint64_t kSmallArray = 1 << 22;
  if (cursor->position() < place_.bytes) {
    idle_.push_back(std::move(cursor));
  } else if (place_.bytes < kSmallArray) {
    idle_.clear();
  }
}

std::vector<std::byte> ArrayBytes::peek(const std::filesystem::path& path, std::size_t most) const {
  std::vector<std::byte> start(std::min<std::uint64_t>(most, place_.bytes));
  ArrayBytes(place_).read(path, 0, start);
  return start;
}

}  // namespace litelens
