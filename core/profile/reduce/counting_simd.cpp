#include "core/profile/reduce/vector_loops.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/profile/reduce/counting_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace litelens::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Integers = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;

constexpr std::size_t kBlock = 64;
constexpr std::size_t kLanes = hn::MaxLanes(Floats());
static_assert(kCountersPerBin == 4, "bins are shifted by 2");

template <std::size_t kCount, typename Counter>
HWY_INLINE void raise_counters(const std::int32_t* found, Counter* counters) {
#pragma GCC unroll 32
  for (std::size_t at = 0; at < kCount; at += 2) {
    std::uint64_t two = 0;
    std::memcpy(&two, found + at, sizeof(two));
    ++counters[static_cast<std::uint32_t>(two)];
    ++counters[two >> 32];
  }
}

// `find` gives a vector of counters, for kShare vectors of values, and `mend` may correct those of
// a block. They are raised one by one, two blocks later, so that raising never waits for the
// vector code. Returns how many values were counted.
template <std::size_t kShare, typename Counter, class Find, class Mend>
HWY_INLINE std::size_t count_in_blocks(std::span<const float> values, Counter* counters, Find find,
                                       Mend mend) {
  constexpr std::size_t kLag = 2 * kBlock;
  constexpr std::size_t kRun = 16;
  const std::size_t whole = values.size() / (kShare * kBlock) * kBlock;
  HWY_ALIGN std::int32_t ring[kLag];
  for (std::size_t at = 0; at < whole; at += kBlock) {
    const float* from = values.data() + at * kShare;
    std::int32_t* found = ring + at % kLag;
#pragma GCC unroll 4
    for (std::size_t run = 0; run < kBlock; run += kRun) {
      if (at >= kLag) raise_counters<kRun>(found + run, counters);
      for (std::size_t line = 0; line < kShare; ++line) {
        __builtin_prefetch(from + run * kShare + line * kRun + 8 * kBlock);
      }
#pragma GCC unroll 4
      for (std::size_t lane = run; lane < run + kRun; lane += kLanes) {
        hn::Store(find(from + lane * kShare), Integers(), found + lane);
      }
    }
    mend(from, found);
  }
  for (std::size_t at = 0; at < std::min(whole, kLag); at += kBlock) {
    raise_counters<kBlock>(ring + at, counters);
  }
  return whole * kShare;
}

HWY_INLINE hn::Vec<Integers> counter_of_lane() {
  const Integers di;
  return hn::And(hn::Iota(di, 0), hn::Set(di, kCountersPerBin - 1));
}

// Float32 finds the bin whose centre is nearest. Its four roundings move a position by less than
// bins × 2^-22, so only a value about that near an edge needs the float64 definition.
class BinFinder {
 public:
  HWY_INLINE explicit BinFinder(const EqualBins& bins)
      : low_(hn::Set(Floats(), bins.low())),
        slope_(hn::Set(Floats(), static_cast<float>(bins.slope()))),
        last_(hn::Set(Floats(), static_cast<float>(bins.count() - 1))),
        sure_(hn::Set(Floats(), 0.5F - static_cast<float>(bins.count()) * 0x1p-21F)),
        farthest_(hn::Zero(Floats())) {}

  HWY_INLINE hn::Vec<Integers> bins_of(const float* values) {
    const FloatVector place = position(values);
    farthest_ = hn::Max(farthest_, from_centre(place));
    return hn::BitCast(Integers(), hn::Xor(hn::Add(place, rounder()), rounder()));
  }

  // Of all values since the last call.
  HWY_INLINE bool all_were_sure() {
    const bool sure = hn::AllTrue(Floats(), hn::Lt(farthest_, sure_));
    farthest_ = hn::Zero(Floats());
    return sure;
  }

  // A bit for each.
  HWY_INLINE unsigned doubtful_lanes(const float* values) const {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(Floats(), hn::Ge(from_centre(position(values)), sure_), bits);
    return bits[0] | (bits[1] << 8U);
  }

 private:
  // Adding 2^23 rounds to a whole number and leaves it in the low bits.
  static HWY_INLINE FloatVector rounder() { return hn::Set(Floats(), 0x1p23F); }

  static HWY_INLINE FloatVector from_centre(FloatVector place) {
    return hn::Abs(hn::Sub(place, hn::Sub(hn::Add(place, rounder()), rounder())));
  }

  HWY_INLINE FloatVector position(const float* values) const {
    const Floats d;
    const FloatVector raw =
        hn::MulAdd(hn::Sub(hn::LoadU(d, values), low_), slope_, hn::Set(d, -0.5F));
    return hn::Min(hn::Max(raw, hn::Zero(d)), last_);
  }

  FloatVector low_;
  FloatVector slope_;
  FloatVector last_;
  FloatVector sure_;
  FloatVector farthest_;
};

// Gives the doubtful ones of a vector of counters by the definition: kShare is as above.
template <std::size_t kShare>
HWY_NOINLINE void settle_exactly(const float* values, unsigned lanes, const EqualBins& bins,
                                 std::int32_t* found) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const std::size_t at = std::countr_zero(lanes);
    const std::size_t bin = bins.bin_of(values[at]);
    found[at] =
        static_cast<std::int32_t>(kShare == 1 ? bin * kCountersPerBin + at % kCountersPerBin
                                              : bin * kPairRow + bins.bin_of(values[at + kLanes]));
  }
}

template <std::size_t kShare, typename Counter>
HWY_INLINE std::size_t count_equal(std::span<const float> values, const EqualBins& bins,
                                   Counter* counters) {
  static_assert(kPairRow == (1 << 8) + (1 << 5));
  BinFinder finder(bins);
  const auto find = [&](const float* from) HWY_ATTR {
    const auto bin = finder.bins_of(from);
    if constexpr (kShare == 1) return hn::Add(hn::ShiftLeft<2>(bin), counter_of_lane());
    return hn::Add(hn::Add(hn::ShiftLeft<8>(bin), hn::ShiftLeft<5>(bin)),
                   finder.bins_of(from + kLanes));
  };
  const auto mend = [&](const float* from, std::int32_t* found) HWY_ATTR {
    if (HWY_LIKELY(finder.all_were_sure())) return;
    for (std::size_t lane = 0; lane < kBlock; lane += kLanes, from += kShare * kLanes) {
      const unsigned lanes =
          finder.doubtful_lanes(from) | finder.doubtful_lanes(from + (kShare - 1) * kLanes);
      if (lanes != 0) settle_exactly<kShare>(from, lanes, bins, found + lane);
    }
  };
  return count_in_blocks<kShare>(values, counters, find, mend);
}

// A bin's count is the sum of its row and of its column.
void drain_pairs(std::uint16_t* HWY_RESTRICT pairs, std::size_t bins, std::uint32_t* counts) {
  std::uint16_t columns[kPairedBins] = {};
  for (std::size_t bin = 0; bin < bins; ++bin, pairs += kPairRow) {
    std::uint16_t row = 0;
    for (std::size_t column = 0; column < kPairedBins; ++column) {
      row += pairs[column];
      columns[column] += pairs[column];
    }
    counts[bin] += row;
    if (row != 0) std::fill_n(pairs, kPairedBins, 0);
  }
  for (std::size_t bin = 0; bin < bins; ++bin) counts[bin] += columns[bin];
}

}  // namespace

void count_equal_bins_here(const float* values, std::size_t count, const EqualBins& bins,
                           std::uint32_t* counters) {
  std::size_t at = count_equal<1>({values, count}, bins, counters);
  for (; at < count; ++at) ++counters[bins.bin_of(values[at]) * kCountersPerBin];
}

void count_equal_pairs_here(const float* values, std::size_t count, const EqualBins& bins,
                            std::uint16_t* pairs, std::uint32_t* counts) {
  constexpr std::size_t kMostAtOnce = 2 * UINT16_MAX;
  std::size_t at = 0;
  while (count - at >= 2 * kBlock) {
    at += count_equal<2>({values + at, std::min(count - at, kMostAtOnce)}, bins, pairs);
    drain_pairs(pairs, bins.count(), counts);
  }
  for (; at < count; ++at) ++counts[bins.bin_of(values[at])];
}

bool count_scaled_bins_here(const float* values, std::size_t count, float scale, std::int32_t first,
                            std::size_t bins, std::uint32_t* counters, FloatScan& scan) {
  const Floats d;
  const Integers di;
  const hn::RebindToUnsigned<Floats> du;
  const FloatVector factor = hn::Set(d, scale);
  const FloatVector zero = hn::Zero(d);
  const auto start = hn::Set(di, first);
  const auto last = hn::Set(du, static_cast<std::uint32_t>(bins - 1));
  FloatVector low = hn::Set(d, values[0]);
  FloatVector high = low;
  FloatVector spoiled = zero;
  auto zeros = hn::Zero(di);
  const auto find = [&](const float* from) HWY_ATTR {
    const FloatVector value = hn::LoadU(d, from);
    low = hn::Min(low, value);
    high = hn::Max(high, value);
    spoiled = hn::MulAdd(value, zero, spoiled);
    zeros = hn::Sub(zeros, hn::BitCast(di, hn::VecFromMask(d, hn::Eq(value, zero))));
    const auto below = hn::BitCast(di, hn::VecFromMask(d, hn::Lt(value, zero)));
    FloatVector scaled = hn::Mul(value, factor);
    // Without vector instructions the conversion is a cast, which NaN must not reach.
    if constexpr (HWY_TARGET >= HWY_EMU128) scaled = hn::IfThenZeroElse(hn::IsNaN(scaled), scaled);
    const auto bin = hn::Sub(hn::Add(hn::ConvertTo(di, scaled), below), start);
    return hn::Add(hn::ShiftLeft<2>(hn::BitCast(di, hn::Min(hn::BitCast(du, bin), last))),
                   counter_of_lane());
  };
  const std::size_t whole = count_in_blocks<1>({values, count}, counters, find, [](auto, auto) {});
  scan = {.min = hn::GetLane(hn::MinOfLanes(d, low)),
          .max = hn::GetLane(hn::MaxOfLanes(d, high)),
          .zeros = static_cast<std::uint64_t>(hn::GetLane(hn::SumOfLanes(di, zeros)))};
  // In float, since a value that is far out has no integer.
  const auto place = [&](float value) {
    return static_cast<double>(std::trunc(value * scale)) - (value < 0 ? 1 : 0) - first;
  };
  const auto has_bin = [&](float value) {
    return place(value) >= 0 && place(value) < static_cast<double>(bins);
  };
  for (const float value : std::span(values, count).subspan(whole)) {
    if (!has_bin(value)) return false;
    ++counters[static_cast<std::size_t>(place(value)) * kCountersPerBin];
    scan = {std::min(scan.min, value), std::max(scan.max, value),
            scan.zeros + (value == 0 ? 1 : 0)};
  }
  return hn::AllTrue(d, hn::Eq(spoiled, zero)) && has_bin(scan.min) && has_bin(scan.max);
}

}  // namespace litelens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens {

HWY_EXPORT(count_equal_bins_here);
HWY_EXPORT(count_equal_pairs_here);
HWY_EXPORT(count_scaled_bins_here);

void count_equal_bins(std::span<const float> values, const EqualBins& bins,
                      std::uint32_t* counters) {
  HWY_DYNAMIC_DISPATCH(count_equal_bins_here)(values.data(), values.size(), bins, counters);
}

void count_equal_pairs(std::span<const float> values, const EqualBins& bins, std::uint16_t* pairs,
                       std::uint32_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_equal_pairs_here)(values.data(), values.size(), bins, pairs, counts);
}

std::optional<FloatScan> count_scaled_bins(std::span<const float> values, float scale,
                                           std::int32_t first, std::size_t bins,
                                           std::uint32_t* counters) {
  FloatScan scan;
  const bool counted = HWY_DYNAMIC_DISPATCH(count_scaled_bins_here)(
      values.data(), values.size(), scale, first, bins, counters, scan);
  return counted ? std::optional(scan) : std::nullopt;
}

}  // namespace litelens
#endif
