#pragma once

#include <algorithm>
#include <cstddef>

namespace litelens {

// The definition of a profile's bins: equal parts of [low, high], worked out in float64. Values
// are floats times a unit, which is a quantized tensor's scale and otherwise 1.
class EqualBins {
 public:
  EqualBins(float low, float high, double unit, std::size_t count)
      : low_(low),
        high_(high),
        unit_(unit),
        count_(count),
        density_(low < high ? static_cast<double>(count) / (high * unit - low * unit) : 0) {}

  float low() const { return low_; }
  float high() const { return high_; }
  std::size_t count() const { return count_; }

  // Bins per 1 of the floats.
  double slope() const { return density_ * unit_; }

  // From 0 to count().
  double position(double value) const {
    const double exact = (value * unit_ - low_ * unit_) * density_;
    return exact > 0 ? std::min(exact, static_cast<double>(count_)) : 0;
  }

  std::size_t bin_at(double position) const {
    return std::min<std::size_t>(static_cast<int>(position), count_ - 1);
  }

  std::size_t bin_of(double value) const { return bin_at(position(value)); }

 private:
  float low_;
  float high_;
  double unit_;
  std::size_t count_;
  double density_;
};

}  // namespace litelens
