#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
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

  // Sums of (value − first value) and of its square. If either is not finite, there
  // was a NaN, an infinity or an overflow, and the whole scan is void.
  double sum = 0;
  double squares = 0;
};

// For at least one value.
FloatScan scan_floats(std::span<const float> values);

// Only the ends, which is quicker. Nothing if there may be a NaN or an infinity.
std::optional<FloatScan> scan_range(std::span<const float> values);

// Counts by EqualBins::bin_of(). The bins' width and slope must be normal floats.
void count_equal_bins(std::span<const float> values, const EqualBins& bins,
                      std::uint32_t* counters);

// Raising a counter is what counting costs, so with few bins one is raised for two values: in a
// table with a row for the first one's bin and a column for the second's. Rows are a little longer
// than they need be, or the middle of each would compete for the same cache sets.
inline constexpr std::size_t kPairedBins = 256;
inline constexpr std::size_t kPairRow = kPairedBins + 32;

// The same counts, added to `counts`. `pairs` holds kPairedBins rows of zeros, before and after.
void count_equal_pairs(std::span<const float> values, const EqualBins& bins, std::uint16_t* pairs,
                       std::uint32_t* counts);

// Counts each value in bin trunc(value × scale) − first, or in the one before if it is negative,
// and scans the ends and zeros on the way. Nothing, and void counts, if a value is not finite or
// its bin is not below `bins`. For at least one value.
std::optional<FloatScan> count_scaled_bins(std::span<const float> values, float scale,
                                           std::int32_t first, std::size_t bins,
                                           std::uint32_t* counters);

}  // namespace litelens
