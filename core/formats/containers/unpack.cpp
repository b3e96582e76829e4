#include "core/formats/containers/unpack.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/os/os.h"
#include "core/base/text.h"
#include "core/formats/containers/archives.h"

namespace litelens {
namespace {

constexpr std::size_t kUnpackPiece = 1 << 18;

using Wrapping = Inflater::Wrapping;

Wrapping wrapping_of(const PackedFile& file) {
  return file.packing == PackedFile::Packing::Zlib ? Wrapping::Zlib : Wrapping::None;
}

void inflate_all(Bytes input, Wrapping wrapping, const std::function<void(Bytes)>& take,
                 const Progress& progress) {
  Inflater inflater(wrapping);
  std::vector<std::byte> piece(std::min<std::size_t>(kUnpackPiece, 64 + 8 * input.size()));
  for (Bytes rest = input; inflater.running();) {
    take(inflater.step(rest, piece));
    progress.step(input.size() - rest.size(), input.size());
  }
  inflater.require_complete();
}

std::string inflate_head(Bytes input, Wrapping wrapping, std::size_t count, UnpackBudget& budget) {
  Inflater inflater(wrapping);
  std::string head;
  std::vector<std::byte> piece;
  while (inflater.running() && head.size() < count) {
    piece.resize(std::min(count - head.size(), kUnpackPiece));
    const std::size_t before = input.size();
    head += as_text(inflater.step(input, piece));
    budget.spend(before - input.size());
  }
  return head;
}

// Asking the system costs more than unpacking a small file.
bool fits_in_memory(std::uint64_t bytes) {
  return bytes < (16 << 20) || bytes <= os::available_memory();
}

std::string reserve_unpacked(std::uint64_t bytes) {
  if (!fits_in_memory(bytes)) {
    throw OverLimit(
        fmt::format("unpacking it takes {} of memory, more than is free. Unpack it to "
                    "disk and open that.",
                    human_bytes(bytes)));
  }
  std::string content;
  content.reserve(bytes);
  return content;
}

void require_readable(const PackedFile& file) {
  using Packing = PackedFile::Packing;
  require(file.packing != Packing::Encrypted,
          "it is encrypted with a password. Unpack it with an archive tool.");
  require(file.packing != Packing::OtherMethod,
          "it is compressed by a method other than deflate. Unpack it with an archive tool.");
  require(file.packing != Packing::Damaged, "its archive is damaged. Download or pack it again.");
}

}  // namespace

void require_entry_count(std::size_t count) {
  if (count <= kMostArchiveEntries) return;
  throw OverLimit(
      fmt::format("it holds more than {} files, which is the limit. Unpack the model "
                  "and open that.",
                  with_commas(kMostArchiveEntries)));
}

UnpackBudget::UnpackBudget() : left_(limits::kUnpackedBytes) {}

void UnpackBudget::spend(std::uint64_t bytes) {
  if (bytes > left_) {
    throw OverLimit(
        fmt::format("it unpacks to more than {}, which is the limit. Unpack it to disk "
                    "and open that.",
                    human_bytes(limits::kUnpackedBytes)));
  }
  left_ -= bytes;
}

void stream_packed_file(const PackedFile& file, const std::function<void(Bytes)>& take,
                        const Progress& progress) {
  require_readable(file);
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  const auto pass_on = [&](Bytes piece) {
    size += piece.size();
    require(size <= file.size, "it is larger than its archive says. Download the file again.");
    crc = extend_crc(crc, piece);
    take(piece);
  };
  const Bytes packed = file.packed.view;
  if (file.packing == PackedFile::Packing::Stored) {
    while (size < packed.size()) {
      const Bytes piece =
          packed.subspan(size, std::min<std::uint64_t>(kUnpackPiece, packed.size() - size));
      pass_on(piece);
      if (file.packed.file) file.packed.file->release(piece);
      progress.step(size, packed.size());
    }
  } else {
    inflate_all(packed, wrapping_of(file), pass_on, progress);
  }
  require(size == file.size && crc == file.crc.value_or(crc),
          "its size or checksum is wrong, so the archive is damaged. Download it again.");
}

SharedBytes unpack_file(const PackedFile& file, UnpackBudget& budget, const Progress& progress) {
  require_readable(file);
  if (file.packing == PackedFile::Packing::Stored) return file.packed;
  budget.spend(std::max<std::uint64_t>(file.size, file.packed.view.size()));
  std::string content =
      reserve_unpacked(std::min(file.size, file.packed.view.size() * kBestDeflateRatio));
  stream_packed_file(file, [&](Bytes piece) { content += as_text(piece); }, progress);
  return SharedBytes::own(std::move(content));
}

std::string peek_packed_file(const PackedFile& file, std::size_t count, UnpackBudget& budget) {
  require_readable(file);
  if (file.packing == PackedFile::Packing::Stored) {
    return std::string(as_text(file.packed.view).substr(0, count));
  }
  return inflate_head(file.packed.view, wrapping_of(file), count, budget);
}

std::string peek_gzip(Bytes gzip, std::size_t count, UnpackBudget& budget) {
  return inflate_head(gzip, Wrapping::Gzip, count, budget);
}

// The size in the trailer is a hint only. Where it is too small, the first pass just measures, so
// that a file past the limit is refused without filling memory first.
SharedBytes unpack_gzip(Bytes gzip, UnpackBudget& budget, const Progress& progress) {
  std::uint64_t room = gzip.size() < 4 ? 0 : load<std::uint32_t>(gzip, gzip.size() - 4);
  if (room > std::min(budget.left(), gzip.size() * kBestDeflateRatio) || !fits_in_memory(room)) {
    room = 0;
  }
  budget.spend(gzip.size());
  for (;;) {
    std::string content = reserve_unpacked(room);
    UnpackBudget after = budget;
    std::uint64_t size = 0;
    const auto keep = [&](Bytes piece) {
      after.spend(piece.size());
      size += piece.size();
      if (size <= room) content += as_text(piece);
    };
    inflate_all(gzip, Wrapping::Gzip, keep, progress);
    if (size <= room) {
      budget = after;
      return SharedBytes::own(std::move(content));
    }
    room = size;
  }
}

}  // namespace litelens
