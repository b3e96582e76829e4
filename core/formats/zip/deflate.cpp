#include "core/formats/zip/deflate.h"

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

namespace litelens {

void pack_gzip(Bytes content, const std::function<void(Bytes)>& take, const Progress& progress) {
  constexpr std::size_t kPiece = 1 << 18;
  z_stream stream{};
  if (deflateInit2(&stream, 3, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
  std::vector<std::byte> out(kPiece);
  std::size_t done = 0;
  for (int status = Z_OK; status == Z_OK;) {
    progress.step(done, content.size());
    const std::size_t offered = std::min(content.size() - done, kPiece);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(content.data() + done));
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    status = deflate(&stream, done + offered == content.size() ? Z_FINISH : Z_NO_FLUSH);
    require(status == Z_OK || status == Z_STREAM_END, "zlib failed with error {}", status);
    done += offered - stream.avail_in;
    take(Bytes(out).first(out.size() - stream.avail_out));
  }
}

}  // namespace litelens
