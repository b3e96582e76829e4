#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/bytes.h"
#include "core/profile/reduce/vector_loops.h"

namespace litelens {

// One worker's counts for one tensor of one sample. Each call starts afresh.
class Tally {
 public:
  // Its counters have 32 bits, so pass no more values than this at a time.
  static constexpr std::size_t kMostValues = std::size_t{1} << 30;

  // Finite values, by EqualBins::bin_of().
  std::span<const std::uint32_t> count_equal(std::span<const float> values, const EqualBins& bins);

  struct Aligned {
    std::span<const std::uint32_t> counts;
    FloatScan scan;  // The ends and the zeros.
  };

  // At least one value, by aligned_bin(). Nothing unless all lie in [first, first + bins).
  std::optional<Aligned> count_aligned(std::span<const float> values, int exponent,
                                       std::int64_t first, std::size_t bins);

  std::span<const std::uint32_t> count_bytes(Bytes values);

 private:
  std::uint32_t* cleared(std::size_t counters);
  std::span<const std::uint32_t> folded(std::size_t bins);

  std::vector<std::uint32_t> counters_;
  std::vector<std::uint32_t> sums_;
  std::vector<std::uint16_t> pairs_;
};

// Bins 2^exponent wide with an edge at zero. Each holds the edge that is nearer to zero, so that
// halving a bin's number, rounding down, gives the bin for twice the width.
inline std::int64_t aligned_bin(float value, double inverse_width) {
  return static_cast<std::int64_t>(value * inverse_width) - (value < 0 ? 1 : 0);
}

}  // namespace litelens
