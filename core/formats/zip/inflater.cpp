#include "core/formats/zip/inflater.h"

#include <zlib.h>

#include <algorithm>
#include <new>

#include "core/base/error.h"

namespace litelens {

Inflater::Inflater(Wrapping wrapping) : stream_(std::make_unique<z_stream>()), wrapping_(wrapping) {
  const int window = wrapping == Wrapping::None   ? -MAX_WBITS
                     : wrapping == Wrapping::Gzip ? MAX_WBITS + 16
                                                  : MAX_WBITS;
  if (inflateInit2(stream_.get(), window) != Z_OK) throw std::bad_alloc();
}

Inflater::Inflater(const Inflater& other)
    : stream_(std::make_unique<z_stream>()), wrapping_(other.wrapping_), status_(other.status_) {
  if (inflateCopy(stream_.get(), other.stream_.get()) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(stream_.get()); }

Bytes Inflater::step(Bytes& input, std::span<std::byte> out) {
  // Short steps let the caller report progress and stop.
  constexpr std::size_t kLongestStep = 1 << 18;
  const auto offered = static_cast<uInt>(std::min(input.size(), kLongestStep));
  const auto room = static_cast<uInt>(std::min(out.size(), kLongestStep));
  stream_->next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(input.data()));
  stream_->avail_in = offered;
  stream_->next_out = reinterpret_cast<Bytef*>(out.data());
  stream_->avail_out = room;
  status_ = inflate(stream_.get(), Z_NO_FLUSH);
  input = input.subspan(offered - stream_->avail_in);
  // Parallel compressors write a gzip file as many members.
  if (status_ == Z_STREAM_END && wrapping_ == Wrapping::Gzip && is_gzip(input)) {
    status_ = inflateReset(stream_.get());
  }
  return out.first(room - stream_->avail_out);
}

bool Inflater::running() const { return status_ == Z_OK; }

void Inflater::require_complete() const {
  require(status_ == Z_STREAM_END, "the compressed data is {}. Download the file again.",
          status_ == Z_BUF_ERROR ? "cut off" : "damaged");
}

bool is_gzip(Bytes head) { return as_text(head).starts_with("\x1f\x8b\x08"); }

std::uint32_t extend_crc(std::uint32_t crc, Bytes more) {
  if (more.empty()) return crc;  // For a null pointer, zlib starts again.
  return crc32_z(crc, reinterpret_cast<const Bytef*>(more.data()), more.size());
}

}  // namespace litelens
