#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace litelens {

// What is known of a tensor without a histogram. All but the last two counts are of finite values.
struct Summary {
  std::uint64_t count = 0;
  float min = std::numeric_limits<float>::infinity();
  float max = -std::numeric_limits<float>::infinity();
  std::size_t min_sample = 0;
  std::size_t max_sample = 0;
  std::uint32_t min_samples = 0;  // How many reach the minimum.
  std::uint32_t max_samples = 0;
  double mean = 0;
  double squared_deviations = 0;
  std::uint64_t zeros = 0;
  std::uint64_t nans = 0;
  std::uint64_t infinities = 0;

  bool all_finite() const { return nans == 0 && infinities == 0; }

  // Adds values that came later.
  void merge(const Summary& later);
};

Summary summarize(std::span<const float> values);

// Quicker, but its mean, deviations and zeros mean nothing.
Summary summarize_range(std::span<const float> values);

// Of `counts[i]` times the value `first + i`.
Summary summarize_steps(std::span<const std::uint64_t> counts, double first);

}  // namespace litelens
