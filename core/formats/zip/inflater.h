#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/base/bytes.h"

struct z_stream_s;

namespace litelens {

// No stream unpacks to more than this many times its size.
inline constexpr std::uint64_t kBestDeflateRatio = 1032;

// One compressed stream, unpacked piece by piece. A copy goes on from the same place.
class Inflater {
 public:
  enum class Wrapping { None, Zlib, Gzip };

  explicit Inflater(Wrapping wrapping);
  Inflater(const Inflater& other);
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  // Removes what it has used from the front of `input`, and returns the part of `out` that it has
  // filled. A step that can do nothing, for lack of input, ends the stream as cut off.
  Bytes step(Bytes& input, std::span<std::byte> out);

  bool running() const;

  // The error gives the cause and leaves it to the caller to name the file.
  void require_complete() const;

 private:
  std::unique_ptr<z_stream_s> stream_;
  Wrapping wrapping_;
  int status_ = 0;
};

bool is_gzip(Bytes head);

// The CRC-32 of zip and gzip, which starts from 0.
std::uint32_t extend_crc(std::uint32_t crc, Bytes more);

}  // namespace litelens
