#include "core/dataset/sources/array_bytes.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dataset/sources/file_reader.h"
#include "core/formats/zip/inflater.h"

namespace litelens {
namespace {

constexpr std::uint64_t kArrayBlockBytes = 1 << 18;

// A restart costs 40 KB. With these, a jump inflates at most 32 MB or 1/128 of the array.
constexpr std::uint64_t kLeastBlocksBetweenRestarts = 128;
constexpr std::uint64_t kMostRestarts = 128;

constexpr std::string_view kDamagedArray = "the compressed array is damaged; save it again";

}  // namespace

class ArrayBytes::Cursor {
 public:
  std::uint64_t position() const { return position_; }

  std::vector<std::byte> take(const std::filesystem::path& path, const Place& place,
                              std::uint64_t most) {
    std::vector<std::byte> out(std::min(most, place.bytes - position_));
    std::vector<std::byte> packed;
    Bytes unused;
    for (std::span<std::byte> rest = out; !rest.empty();) {
      require(inflater_.running(), kDamagedArray);
      if (unused.empty()) {
        packed.resize(std::min(
            {kArrayBlockBytes, rest.size() + std::uint64_t{1024}, place.packed_bytes - consumed_}));
        read_file_part(path, place.offset + consumed_, packed);
        unused = packed;
      }
      const std::size_t offered = unused.size();
      rest = rest.subspan(inflater_.step(unused, rest).size());
      consumed_ += offered - unused.size();
    }
    crc_ = extend_crc(crc_, out);
    position_ += out.size();
    require(position_ < place.bytes || place.crc.value_or(crc_) == crc_, kDamagedArray);
    return out;
  }

 private:
  Inflater inflater_{Inflater::Wrapping::None};
  std::uint64_t consumed_ = 0;
  std::uint64_t position_ = 0;
  std::uint32_t crc_ = 0;
};

ArrayBytes::ArrayBytes(const Place& place) : place_(place) {
  require(place.bytes / kBestDeflateRatio <= place.packed_bytes,
          "the archive is damaged: {} cannot unpack to {}", counted(place.packed_bytes, "byte"),
          with_commas(place.bytes));
}

ArrayBytes::~ArrayBytes() = default;

BlockCache::Block ArrayBytes::inflate_to(const std::filesystem::path& path, std::uint64_t block,
                                         BlockCache& cache) {
  if (auto inflated_meanwhile = cache.find({owner_, block})) return inflated_meanwhile;
  // After a failure or the last block, no cursor is left.
  std::unique_ptr<Cursor> cursor = std::move(cursor_);
  if (cursor && cursor->position() > block * kArrayBlockBytes) cursor.reset();
  if (const auto after = restarts_.upper_bound(block); after != restarts_.begin()) {
    const Cursor& restart = *std::prev(after)->second;
    if (!cursor || cursor->position() < restart.position())
      cursor = std::make_unique<Cursor>(restart);
  }
  if (!cursor) cursor = std::make_unique<Cursor>();
  const std::uint64_t spacing =
      std::max(kLeastBlocksBetweenRestarts, place_.bytes / kArrayBlockBytes / kMostRestarts);
  BlockCache::Block inflated;
  for (std::uint64_t next = cursor->position() / kArrayBlockBytes; next <= block; ++next) {
    if (next > 0 && next % spacing == 0) restarts_[next] = std::make_unique<Cursor>(*cursor);
    inflated =
        std::make_shared<std::vector<std::byte>>(cursor->take(path, place_, kArrayBlockBytes));
    cache.keep({owner_, next}, inflated);
    ++inflated_blocks_;
  }
  if (cursor->position() < place_.bytes) cursor_ = std::move(cursor);
  return inflated;
}

void ArrayBytes::read(const std::filesystem::path& path, std::uint64_t offset,
                      std::span<std::byte> out, BlockCache& cache) {
  if (!place_.deflated) return read_file_part(path, place_.offset + offset, out);
  const std::size_t wanted = out.size();
  std::unique_lock lock(mutex_, std::defer_lock);
  while (!out.empty()) {
    const std::uint64_t number = offset / kArrayBlockBytes;
    BlockCache::Block block = cache.find({owner_, number});
    if (!block) {
      // The samples of all the threads that wait here may lie behind the cursor at once.
      cache.hold_at_least(2 * ++waiting_ * wanted);
      if (!lock) lock.lock();
      --waiting_;
      block = inflate_to(path, number, cache);
    }
    const Bytes rest = Bytes(*block).subspan(offset % kArrayBlockBytes);
    const std::size_t taken = std::min(rest.size(), out.size());
    std::copy_n(rest.data(), taken, out.data());
    out = out.subspan(taken);
    offset += taken;
  }
}

std::vector<std::byte> ArrayBytes::peek(const std::filesystem::path& path, std::uint64_t offset,
                                        std::uint64_t most) const {
  if (place_.deflated) {
    Cursor cursor;
    cursor.take(path, place_, offset);
    return cursor.take(path, place_, most);
  }
  std::vector<std::byte> part(std::min(most, place_.bytes - offset));
  read_file_part(path, place_.offset + offset, part);
  return part;
}

}  // namespace litelens
