#include "core/profile/reduce/tally.h"

#include <cmath>

#include "core/profile/reduce/vector_loops.h"

namespace litelens {

std::uint32_t* Tally::cleared(std::size_t counters) {
  counters_.assign(counters, 0);
  return counters_.data();
}

std::span<const std::uint32_t> Tally::folded(std::size_t bins) {
  static_assert(kCountersPerBin == 4);
  std::uint32_t* const counters = counters_.data();
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const std::uint32_t* own = counters + bin * kCountersPerBin;
    counters[bin] = own[0] + own[1] + own[2] + own[3];
  }
  return {counters, bins};
}

std::span<const std::uint32_t> Tally::count_equal(std::span<const float> values,
                                                  const EqualBins& bins) {
  std::uint32_t* const counters = cleared(bins.count() * kCountersPerBin);
  const double width = static_cast<double>(bins.high()) - bins.low();
  if (width > 1e-30 && width < 1e37) {
    count_equal_bins(values, bins, counters);
  } else {
    for (std::size_t at = 0; at < values.size(); ++at) {
      ++counters[bins.bin_of(values[at]) * kCountersPerBin + at % kCountersPerBin];
    }
  }
  return folded(bins.count());
}

std::span<const std::uint32_t> Tally::count_aligned(std::span<const float> values, int exponent,
                                                    std::int64_t first, std::size_t bins) {
  std::uint32_t* const counters = cleared(bins * kCountersPerBin);
  const double scale = std::ldexp(1.0, -exponent);
  if (std::abs(exponent) <= 126) {
    count_scaled_bins(values, static_cast<float>(scale), static_cast<std::int32_t>(first),
                      counters);
  } else {
    for (const float value : values)
      ++counters[(aligned_bin(value, scale) - first) * kCountersPerBin];
  }
  return folded(bins);
}

std::span<const std::uint32_t> Tally::count_bytes(Bytes values) {
  std::uint32_t* const counters = cleared(256 * kCountersPerBin);
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  std::size_t at = 0;
  for (; at + 8 <= values.size(); at += 8) {
    const auto word = load<std::uint64_t>(values, at);
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < 8; ++lane) {
      ++counters[((word >> (8 * lane)) & 0xff) * kCountersPerBin + lane % kCountersPerBin];
    }
  }
  for (; at < values.size(); ++at) ++counters[bytes[at] * kCountersPerBin];
  return folded(256);
}

}  // namespace litelens
