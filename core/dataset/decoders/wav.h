#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bytes.h"

namespace litelens {

inline constexpr int kHighestSampleRate = 1'000'000;

struct WavFormat {
  int rate = 0;
  int channels = 0;
  int value_bytes = 0;
  bool is_float = false;
  std::uint64_t data_offset = 0;
  std::int64_t frames = 0;

  std::size_t frame_bytes() const { return static_cast<std::size_t>(channels) * value_bytes; }
};

// Integer PCM of 8 to 32 bits, and float of 32 or 64. Touches only the headers.
WavFormat parse_wav(Bytes file);

// Whole frames as interleaved values of -1..1.
std::vector<double> decode_wav_frames(const WavFormat& format, Bytes frames);

}  // namespace litelens
