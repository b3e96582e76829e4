#include "core/formats/containers/unpack.h"

#include <zlib.h>

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/os/os.h"
#include "core/base/text.h"
#include "core/formats/containers/archives.h"

namespace litelens {
namespace {

constexpr std::size_t kUnpackPiece = 1 << 18;
constexpr std::uint64_t kBestDeflateRatio = 1032;
constexpr int kGzipWindow = MAX_WBITS + 16;

int window_of(const PackedFile& file) {
  return file.packing == PackedFile::Packing::Zlib ? MAX_WBITS : -MAX_WBITS;
}

class Inflater {
 public:
  Inflater(Bytes input, int window) : rest_(input), window_(window) {
    if (inflateInit2(&stream_, window) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() { inflateEnd(&stream_); }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  bool running() const { return status_ == Z_OK; }
  Bytes rest() const { return rest_; }

  // Returns the part of `out` that was filled.
  Bytes step(std::string& out) {
    const auto offered = static_cast<uInt>(std::min(rest_.size(), kUnpackPiece));
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(rest_.data()));
    stream_.avail_in = offered;
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    status_ = inflate(&stream_, Z_NO_FLUSH);
    rest_ = rest_.subspan(offered - stream_.avail_in);
    // Parallel compressors write a gzip file as many members.
    if (status_ == Z_STREAM_END && window_ == kGzipWindow && is_gzip(rest_)) {
      status_ = inflateReset(&stream_);
    }
    return bytes_of(out).first(out.size() - stream_.avail_out);
  }

  void require_complete() const {
    require(status_ == Z_STREAM_END, "the compressed data is {}. Download the file again.",
            status_ == Z_BUF_ERROR ? "cut off" : "damaged");
  }

 private:
  z_stream stream_{};
  Bytes rest_;
  int window_;
  int status_ = Z_OK;
};

void inflate_all(Bytes input, int window, const std::function<void(Bytes)>& take,
                 const Progress& progress) {
  Inflater inflater(input, window);
  std::string piece(std::min<std::size_t>(kUnpackPiece, 64 + 8 * input.size()), '\0');
  while (inflater.running()) {
    take(inflater.step(piece));
    progress.step(input.size() - inflater.rest().size(), input.size());
  }
  inflater.require_complete();
}

std::string inflate_head(Bytes input, int window, std::size_t count, UnpackBudget& budget) {
  Inflater inflater(input, window);
  std::string head;
  std::string piece;
  while (inflater.running() && head.size() < count) {
    piece.resize(std::min(count - head.size(), kUnpackPiece));
    const std::size_t before = inflater.rest().size();
    head += as_text(inflater.step(piece));
    budget.spend(before - inflater.rest().size());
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
  require(file.packing != PackedFile::Packing::Unreadable,
          "it is encrypted, damaged, or compressed by a method other than deflate. Unpack it with "
          "an archive tool.");
}

}  // namespace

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
  uLong crc = 0;
  const auto pass_on = [&](Bytes piece) {
    size += piece.size();
    require(size <= file.size, "it is larger than its archive says. Download the file again.");
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    take(piece);
  };
  const Bytes packed = file.packed.view;
  if (file.packing == PackedFile::Packing::Stored) {
    while (size < packed.size()) {
      const Bytes piece = packed.subspan(size, std::min(kUnpackPiece, packed.size() - size));
      pass_on(piece);
      if (file.packed.file) file.packed.file->release(piece);
      progress.step(size, packed.size());
    }
  } else {
    inflate_all(packed, window_of(file), pass_on, progress);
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
  return inflate_head(file.packed.view, window_of(file), count, budget);
}

bool is_gzip(Bytes head) { return as_text(head).starts_with("\x1f\x8b\x08"); }

std::string peek_gzip(Bytes gzip, std::size_t count, UnpackBudget& budget) {
  return inflate_head(gzip, kGzipWindow, count, budget);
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
    inflate_all(gzip, kGzipWindow, keep, progress);
    if (size <= room) {
      budget = after;
      return SharedBytes::own(std::move(content));
    }
    room = size;
  }
}

}  // namespace litelens
