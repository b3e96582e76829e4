#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bytes.h"

// WAV, FLAC, Ogg, MP3 and AIFF, by libsndfile and soxr. Errors leave out the file's name.
namespace litelens {

inline constexpr int kHighestSampleRate = 1'000'000;

struct SoundFormat {
  int rate = 0;
  int channels = 0;
  std::int64_t frames = 0;
};

// The quick check: it reads the header and the last frame.
SoundFormat check_sound(Bytes file);

// Frames [first, first + count) of the whole sound at the rate of `wanted`, as interleaved values
// of -1..1. Where the numbers of channels differ, each wanted one is the mean of the stored ones.
std::vector<float> decode_sound(Bytes file, const SoundFormat& stored, const SoundFormat& wanted,
                                std::int64_t first, std::int64_t count);

}  // namespace litelens
