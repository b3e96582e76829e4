#include "core/compare/twin_histogram.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace litelens {

void TwinHistogram::add(std::span<const float> reference, std::span<const float> candidate) {
  const std::array sides = {reference, candidate};
  float low = std::numeric_limits<float>::max();
  float high = -low;
  for (const auto side : sides) {
    for (const float value : side) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  if (low > high) return;

  TwinHistogram part;
  // No finer than float32 itself, which also keeps bin numbers small.
  part.exponent_ = std::ilogb(std::max({-low, high, std::numeric_limits<float>::min()})) - 24;
  double bins_per_unit = std::ldexp(1.0, -part.exponent_);
  const auto bin_of = [&](float value) {
    const double position = value * bins_per_unit;
    const auto whole = static_cast<std::int64_t>(position);
    return whole - (position < static_cast<double>(whole) ? 1 : 0);
  };
  for (; bin_of(high) - bin_of(low) >= kMostBins; ++part.exponent_) bins_per_unit /= 2;
  part.first_ = bin_of(low);
  for (std::size_t side = 0; side < sides.size(); ++side) {
    std::vector<std::uint64_t>& counts = part.counts_[side];
    counts.resize(bin_of(high) - part.first_ + 1);
    for (const float value : sides[side]) {
      if (std::isfinite(value)) ++counts[bin_of(value) - part.first_];
    }
  }
  add(part);
}

void TwinHistogram::add(const TwinHistogram& other) {
  if (other.empty()) return;
  if (empty()) {
    *this = other;
    return;
  }
  TwinHistogram sum;
  std::int64_t last = 0;
  for (sum.exponent_ = std::max(exponent_, other.exponent_);; ++sum.exponent_) {
    sum.first_ = std::min(coarse_bin(0, sum.exponent_), other.coarse_bin(0, sum.exponent_));
    last = std::max(coarse_bin(reference().size() - 1, sum.exponent_),
                    other.coarse_bin(other.reference().size() - 1, sum.exponent_));
    if (last - sum.first_ < kMostBins) break;
  }
  for (std::size_t side = 0; side < counts_.size(); ++side) {
    sum.counts_[side].resize(last - sum.first_ + 1);
    for (const TwinHistogram* part : {static_cast<const TwinHistogram*>(this), &other}) {
      for (std::size_t bin = 0; bin < part->counts_[side].size(); ++bin) {
        sum.counts_[side][part->coarse_bin(bin, sum.exponent_) - sum.first_] +=
            part->counts_[side][bin];
      }
    }
  }
  *this = std::move(sum);
}

double TwinHistogram::min() const { return std::ldexp(static_cast<double>(first_), exponent_); }

double TwinHistogram::max() const {
  return std::ldexp(static_cast<double>(first_ + std::ssize(reference())), exponent_);
}

std::int64_t TwinHistogram::coarse_bin(std::size_t bin, int exponent) const {
  return (first_ + static_cast<std::int64_t>(bin)) >> std::min(exponent - exponent_, 63);
}

}  // namespace litelens
