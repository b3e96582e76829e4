#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/dataset/decoders/sound.h"

struct soxr;

namespace litelens {

// Takes a sound in pieces, and keeps only the frames that are wanted of the result. At equal rates
// it copies them.
class Resampler {
 public:
  Resampler(int from_rate, const SoundFormat& to, std::int64_t skipped, std::int64_t kept);

  void add(std::span<const float> values);

  // Silence stands for frames past the end.
  std::vector<float> finish();

 private:
  int channels_;
  std::int64_t skipped_;
  std::vector<float> out_;
  std::size_t filled_ = 0;
  std::unique_ptr<soxr, void (*)(soxr*)> soxr_;
};

}  // namespace litelens
