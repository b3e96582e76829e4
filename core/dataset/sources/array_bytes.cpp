#include "core/dataset/sources/array_bytes.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/dataset/sources/file_reader.h"
#include "core/formats/zip/inflater.h"

namespace litelens {

class ArrayBytes::Cursor {
 public:
  explicit Cursor(const Place& place) : place_(place) {}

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
    for (auto rest = out; !rest.empty();) {
      require(inflater_.running(), kDamaged);
      if (unused_.empty() && consumed_ < place_.packed_bytes) {
        packed_.resize(std::min<std::uint64_t>(kChunk, place_.packed_bytes - consumed_));
        read_file_part(path, place_.offset + consumed_, packed_);
        consumed_ += packed_.size();
        unused_ = packed_;
      }
      rest = rest.subspan(inflater_.step(unused_, rest).size());
    }
    crc_ = extend_crc(crc_, out);
    position_ += out.size();
  }

  Place place_;
  Inflater inflater_{Inflater::Wrapping::None};
  std::vector<std::byte> packed_;
  Bytes unused_;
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
