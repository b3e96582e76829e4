#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/profile/reduce/equal_bins.h"

// The loops that touch every value, for the best instruction set that the CPU has.
namespace litelens {

// Counting one counter over and over waits for each store, and ReLU sends half of all values to
// one bin. So each bin has this many counters side by side, which values take in turn.
inline constexpr std::size_t kCountersPerBin = 4;

struct FloatScan {
  float min = 0;
  float max = 0;
  std::uint64_t zeros = 0;

  // Sums of (value − first value) and, if asked for, of its square. If either is not finite, there
  // was a NaN, an infinity or an overflow, and the whole scan is void.
  double sum = 0;
  double squares = 0;
};

// For at least one value.
FloatScan scan_floats(std::span<const float> values, bool with_squares);

// Counts by EqualBins::bin_of(). The bins' width and slope must be normal floats.
void count_equal_bins(std::span<const float> values, const EqualBins& bins,
                      std::uint32_t* counters);

// Counts each value in bin trunc(value × scale) − first, or in the one before if it is negative.
// The caller has made sure that every such bin exists.
void count_scaled_bins(std::span<const float> values, float scale, std::int32_t first,
                       std::uint32_t* counters);

}  // namespace litelens
