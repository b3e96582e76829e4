#include "core/profile/reduce/vector_loops.h"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/profile/reduce/vector_loops_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace litelens::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Integers = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;

template <bool kSquares>
FloatScan scan(const float* values, std::size_t count) {
  const Floats d;
  const Integers di;
  const std::size_t lanes = hn::Lanes(d);
  const FloatVector first = hn::Set(d, values[0]);
  const FloatVector zero = hn::Zero(d);
  FloatVector low = first;
  FloatVector high = first;
  FloatScan result;
  std::size_t at = 0;
  while (at + 4 * lanes <= count) {
    // Float sums stay precise over a short run.
    const std::size_t end = std::min(count, at + 4096);
    FloatVector sum = zero;
    FloatVector squares = zero;
    auto zeros = hn::Zero(di);
    for (; at + 4 * lanes <= end; at += 4 * lanes) {
      FloatVector a = hn::LoadU(d, values + at);
      FloatVector b = hn::LoadU(d, values + at + lanes);
      FloatVector c = hn::LoadU(d, values + at + 2 * lanes);
      FloatVector e = hn::LoadU(d, values + at + 3 * lanes);
      low = hn::Min(low, hn::Min(hn::Min(a, b), hn::Min(c, e)));
      high = hn::Max(high, hn::Max(hn::Max(a, b), hn::Max(c, e)));
      zeros =
          hn::Sub(zeros, hn::Add(hn::Add(hn::BitCast(di, hn::VecFromMask(d, hn::Eq(a, zero))),
                                         hn::BitCast(di, hn::VecFromMask(d, hn::Eq(b, zero)))),
                                 hn::Add(hn::BitCast(di, hn::VecFromMask(d, hn::Eq(c, zero))),
                                         hn::BitCast(di, hn::VecFromMask(d, hn::Eq(e, zero))))));
      a = hn::Sub(a, first);
      b = hn::Sub(b, first);
      c = hn::Sub(c, first);
      e = hn::Sub(e, first);
      sum = hn::Add(sum, hn::Add(hn::Add(a, b), hn::Add(c, e)));
      if constexpr (kSquares) {
        squares = hn::Add(
            squares, hn::Add(hn::MulAdd(a, a, hn::Mul(b, b)), hn::MulAdd(c, c, hn::Mul(e, e))));
      }
    }
    result.zeros += hn::GetLane(hn::SumOfLanes(di, zeros));
    result.sum += hn::GetLane(hn::SumOfLanes(d, sum));
    result.squares += hn::GetLane(hn::SumOfLanes(d, squares));
  }
  result.min = hn::GetLane(hn::MinOfLanes(d, low));
  result.max = hn::GetLane(hn::MaxOfLanes(d, high));
  for (; at < count; ++at) {
    const double offset = static_cast<double>(values[at]) - values[0];
    result.min = std::min(result.min, values[at]);
    result.max = std::max(result.max, values[at]);
    result.zeros += values[at] == 0 ? 1 : 0;
    result.sum += offset;
    result.squares += offset * offset;
  }
  return result;
}

constexpr std::size_t kBlock = 64;
constexpr std::size_t kLanes = hn::MaxLanes(Floats());
static_assert(kCountersPerBin == 4, "bins are shifted by 2");

template <std::size_t kCount>
HWY_INLINE void raise_counters(const std::int32_t* found, std::uint32_t* counters) {
#pragma GCC unroll 32
  for (std::size_t at = 0; at < kCount; at += 2) {
    std::uint64_t pair = 0;
    std::memcpy(&pair, found + at, sizeof(pair));
    ++counters[static_cast<std::uint32_t>(pair)];
    ++counters[pair >> 32];
  }
}

// `find` gives the counters of one vector, and `mend` may correct those of a block. They are raised
// one by one, two blocks later, so that raising never waits for the vector code.
// Returns how many values were counted.
template <class Find, class Mend>
HWY_INLINE std::size_t count_in_blocks(std::span<const float> values, std::uint32_t* counters,
                                       Find find, Mend mend) {
  constexpr std::size_t kLag = 2 * kBlock;
  constexpr std::size_t kRun = 16;
  const std::size_t whole = values.size() - values.size() % kBlock;
  HWY_ALIGN std::int32_t ring[kLag];
  for (std::size_t at = 0; at < whole; at += kBlock) {
    const float* from = values.data() + at;
    std::int32_t* found = ring + at % kLag;
#pragma GCC unroll 4
    for (std::size_t run = 0; run < kBlock; run += kRun) {
      if (at >= kLag) raise_counters<kRun>(found + run, counters);
      __builtin_prefetch(from + run + 8 * kBlock);
#pragma GCC unroll 4
      for (std::size_t lane = run; lane < run + kRun; lane += kLanes) {
        hn::Store(find(from + lane), Integers(), found + lane);
      }
    }
    mend(from, found);
  }
  for (std::size_t at = 0; at < std::min(whole, kLag); at += kBlock) {
    raise_counters<kBlock>(ring + at, counters);
  }
  return whole;
}

HWY_INLINE hn::Vec<Integers> counter_of_lane() {
  const Integers di;
  return hn::And(hn::Iota(di, 0), hn::Set(di, kCountersPerBin - 1));
}

// `lanes` has a bit for each value to settle.
HWY_NOINLINE void settle_exactly(const float* values, unsigned lanes, const EqualBins& bins,
                                 std::int32_t* found) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const std::size_t at = std::countr_zero(lanes);
    found[at] =
        static_cast<std::int32_t>(bins.bin_of(values[at]) * kCountersPerBin + at % kCountersPerBin);
  }
}

}  // namespace

FloatScan scan_floats_here(const float* values, std::size_t count, bool with_squares) {
  return with_squares ? scan<true>(values, count) : scan<false>(values, count);
}

// Float32 finds the bin whose centre is nearest. Its four roundings move a position by less than
// bins × 2^-22, so only a value about that near an edge needs the float64 definition.
void count_equal_bins_here(const float* values, std::size_t count, const EqualBins& bins,
                           std::uint32_t* counters) {
  const Floats d;
  const Integers di;
  const auto bin_count = static_cast<float>(bins.count());
  const FloatVector low = hn::Set(d, bins.low());
  const FloatVector slope = hn::Set(d, static_cast<float>(bins.slope()));
  const FloatVector minus_half = hn::Set(d, -0.5F);
  const FloatVector last = hn::Set(d, bin_count - 1);
  const FloatVector sure = hn::Set(d, 0.5F - bin_count * 0x1p-21F);
  // Adding 2^23 rounds to a whole number and leaves it in the low bits.
  const FloatVector magic = hn::Set(d, 0x1p23F);
  const auto offset = hn::Sub(counter_of_lane(), hn::ShiftLeft<2>(hn::BitCast(di, magic)));
  const auto position = [&](const float* from) HWY_ATTR {
    const FloatVector raw = hn::MulAdd(hn::Sub(hn::LoadU(d, from), low), slope, minus_half);
    return hn::Min(hn::Max(raw, hn::Zero(d)), last);
  };
  const auto from_centre = [&](FloatVector place) HWY_ATTR {
    return hn::Abs(hn::Sub(place, hn::Sub(hn::Add(place, magic), magic)));
  };
  FloatVector farthest = hn::Zero(d);
  const auto find = [&](const float* from) HWY_ATTR {
    const FloatVector place = position(from);
    farthest = hn::Max(farthest, from_centre(place));
    return hn::Add(hn::ShiftLeft<2>(hn::BitCast(di, hn::Add(place, magic))), offset);
  };
  const auto mend = [&](const float* from, std::int32_t* found) HWY_ATTR {
    const bool all_sure = hn::AllTrue(d, hn::Lt(farthest, sure));
    farthest = hn::Zero(d);
    if (HWY_LIKELY(all_sure)) return;
    for (std::size_t lane = 0; lane < kBlock; lane += kLanes) {
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(d, hn::Ge(from_centre(position(from + lane)), sure), bits);
      settle_exactly(from + lane, bits[0] | (bits[1] << 8U), bins, found + lane);
    }
  };
  std::size_t at = count_in_blocks({values, count}, counters, find, mend);
  for (; at < count; ++at) ++counters[bins.bin_of(values[at]) * kCountersPerBin];
}

void count_scaled_bins_here(const float* values, std::size_t count, float scale, std::int32_t first,
                            std::uint32_t* counters) {
  const Floats d;
  const Integers di;
  const FloatVector factor = hn::Set(d, scale);
  const auto offset = hn::Sub(counter_of_lane(), hn::ShiftLeft<2>(hn::Set(di, first)));
  const auto find = [&](const float* from) HWY_ATTR {
    const FloatVector value = hn::LoadU(d, from);
    const auto below = hn::BitCast(di, hn::VecFromMask(d, hn::Lt(value, hn::Zero(d))));
    const auto bin = hn::Add(hn::ConvertTo(di, hn::Mul(value, factor)), below);
    return hn::Add(hn::ShiftLeft<2>(bin), offset);
  };
  std::size_t at = count_in_blocks({values, count}, counters, find, [](auto, auto) {});
  for (; at < count; ++at) {
    const std::int32_t bin =
        static_cast<std::int32_t>(values[at] * scale) - (values[at] < 0 ? 1 : 0);
    ++counters[(bin - first) * kCountersPerBin];
  }
}

}  // namespace litelens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens {

HWY_EXPORT(scan_floats_here);
HWY_EXPORT(count_equal_bins_here);
HWY_EXPORT(count_scaled_bins_here);

FloatScan scan_floats(std::span<const float> values, bool with_squares) {
  return HWY_DYNAMIC_DISPATCH(scan_floats_here)(values.data(), values.size(), with_squares);
}

void count_equal_bins(std::span<const float> values, const EqualBins& bins,
                      std::uint32_t* counters) {
  HWY_DYNAMIC_DISPATCH(count_equal_bins_here)(values.data(), values.size(), bins, counters);
}

void count_scaled_bins(std::span<const float> values, float scale, std::int32_t first,
                       std::uint32_t* counters) {
  HWY_DYNAMIC_DISPATCH(count_scaled_bins_here)(values.data(), values.size(), scale, first,
                                               counters);
}

}  // namespace litelens
#endif
