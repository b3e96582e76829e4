#include "core/dataset/decoders/resampler.h"

#include <soxr.h>

#include <algorithm>
#include <mutex>

#include "core/base/error.h"

namespace litelens {

Resampler::Resampler(int from_rate, const SoundFormat& to, std::int64_t skipped, std::int64_t kept)
    : channels_(to.channels),
      skipped_(skipped),
      out_((skipped + kept) * to.channels),
      soxr_(nullptr, soxr_delete) {
  if (from_rate == to.rate) return;
  const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  // soxr touches globals while it sets up.
  static std::mutex setting_up;
  const std::scoped_lock lock(setting_up);
  soxr_.reset(soxr_create(from_rate, to.rate, channels_, nullptr, nullptr, &quality, nullptr));
  require(soxr_ != nullptr, "a sound of {} Hz cannot be resampled to {} Hz", from_rate, to.rate);
}

void Resampler::add(std::span<const float> values) {
  const auto room = std::span(out_).subspan(filled_);
  if (room.empty()) return;
  std::size_t frames = std::min(values.size(), room.size()) / channels_;
  if (soxr_) {
    soxr_process(soxr_.get(), values.data(), values.size() / channels_, nullptr, room.data(),
                 room.size() / channels_, &frames);
  } else {
    std::copy_n(values.data(), frames * channels_, room.data());
  }
  filled_ += frames * channels_;
}

std::vector<float> Resampler::finish() {
  add({});  // A null pointer tells soxr that the sound has ended.
  out_.erase(out_.begin(), out_.begin() + skipped_ * channels_);
  return std::move(out_);
}

}  // namespace litelens
