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
  long double mean = 0;
  long double squared_deviations = 0;  // Wide, since float64 weights can overflow a double here.

  // Best for a run that fits the first-level cache.
  static ValueMoments of(std::span<const double> values);

  void merge(const ValueMoments& other);
};

}  // namespace litelens
