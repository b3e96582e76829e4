#include "core/profile/reduce/tally.h"

#include <cmath>

namespace litelens {

std::uint32_t* Tally::cleared(std::size_t counters) {
  counters_.assign(counters, 0);
  return counters_.data();
}

std::span<const std::uint32_t> Tally::folded(std::size_t bins) {
  static_assert(kCountersPerBin == 4);
  sums_.resize(bins);
  const std::uint32_t* own = counters_.data();
  for (std::uint32_t& sum : sums_) {
    sum = own[0] + own[1] + own[2] + own[3];
    own += kCountersPerBin;
  }
  return sums_;
}

std::span<const std::uint32_t> Tally::count_equal(std::span<const float> values,
                                                  const EqualBins& bins) {
  // Fewer values do not pay for going through the table of pairs.
  constexpr std::size_t kFewestToPair = 16'384;
  const double width = static_cast<double>(bins.high()) - bins.low();
  const bool suits_floats = width > 1e-30 && width < 1e37;
  if (suits_floats && bins.count() <= kPairedBins && values.size() >= kFewestToPair) {
    pairs_.resize(kPairedBins * kPairRow);
    count_equal_pairs(values, bins, pairs_.data(), cleared(bins.count()));
    return counters_;
  }
  std::uint32_t* const counters = cleared(bins.count() * kCountersPerBin);
  if (suits_floats) {
    count_equal_bins(values, bins, counters);
  } else {
    for (std::size_t at = 0; at < values.size(); ++at) {
      ++counters[bins.bin_of(values[at]) * kCountersPerBin + at % kCountersPerBin];
    }
  }
  return folded(bins.count());
}

std::optional<Tally::Aligned> Tally::count_aligned(std::span<const float> values, int exponent,
                                                   std::int64_t first, std::size_t bins) {
  if (std::abs(exponent) > 126) return std::nullopt;  // The scale would be no float.
  const auto scan =
      count_scaled_bins(values, std::ldexp(1.0F, -exponent), static_cast<std::int32_t>(first), bins,
                        cleared(bins * kCountersPerBin));
  if (!scan) return std::nullopt;
  return Aligned{folded(bins), *scan};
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
