#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace litelens {

// Counts, range, mean and spread of a run of values. Runs merge without losing precision.
struct ValueMoments {
  std::int64_t finite = 0;
  std::int64_t nans = 0;
  std::int64_t infinities = 0;
  std::int64_t zeros = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  // Of the values divided by a power of two, since the squares of float64 weights can overflow or
  // vanish. The power follows from min and max, and is 1 for any narrower type.
  double scaled_mean = 0;
  double scaled_squared_deviations = 0;

  // Best for a run that fits the first-level cache.
  static ValueMoments of(std::span<const double> values);

  ValueMoments repeated(std::int64_t times) const;
  void merge(const ValueMoments& other);

  // These need a finite value. The deviation is the population's.
  double mean() const;
  double deviation() const;
};

}  // namespace litelens
