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

// Counters are found for a block by vector code, then raised one by one. The block is short, so
// that the processor overlaps the two.
constexpr std::size_t kBlock = 64;
static_assert(kCountersPerBin == 4, "bins are shifted by 2");

HWY_INLINE void raise_counters(const std::int32_t* block, std::uint32_t* counters) {
  // Without this the compiler would pick each index out of its vector, which is slower than a load.
  asm volatile("" ::"r"(block) : "memory");
#pragma GCC unroll 32
  for (std::size_t at = 0; at < kBlock; at += 2) {
    std::uint64_t pair = 0;
    std::memcpy(&pair, block + at, sizeof(pair));
    ++counters[static_cast<std::uint32_t>(pair)];
    ++counters[pair >> 32];
  }
}

HWY_INLINE hn::Vec<Integers> counter_of_lane() {
  const Integers di;
  return hn::And(hn::Iota(di, 0), hn::Set(di, kCountersPerBin - 1));
}

// `lanes` has a bit for each value to settle.
HWY_NOINLINE void settle_exactly(const float* values, unsigned lanes, const EqualBins& bins,
                                 std::int32_t* block) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const std::size_t at = std::countr_zero(lanes);
    block[at] =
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
  const std::size_t lanes = hn::Lanes(d);
  const auto bin_count = static_cast<float>(bins.count());
  const FloatVector low = hn::Set(d, bins.low());
  const FloatVector slope = hn::Set(d, static_cast<float>(bins.slope()));
  const FloatVector minus_half = hn::Set(d, -0.5F);
  const FloatVector last = hn::Set(d, bin_count - 1);
  const FloatVector sure = hn::Set(d, 0.5F - bin_count * 0x1p-21F);
  // Adding 2^23 rounds to a whole number and leaves it in the low bits.
  const FloatVector magic = hn::Set(d, 0x1p23F);
  const auto offset = hn::Sub(counter_of_lane(), hn::ShiftLeft<2>(hn::BitCast(di, magic)));
  HWY_ALIGN std::int32_t block[kBlock];
  std::size_t at = 0;
  for (; at + kBlock <= count; at += kBlock) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kBlock; lane += lanes) {
      const FloatVector raw =
          hn::MulAdd(hn::Sub(hn::LoadU(d, values + at + lane), low), slope, minus_half);
      const FloatVector centred = hn::Min(hn::Max(raw, hn::Zero(d)), last);
      const FloatVector rounded = hn::Add(centred, magic);
      hn::Store(hn::Add(hn::ShiftLeft<2>(hn::BitCast(di, rounded)), offset), di, block + lane);
      const FloatVector from_centre = hn::Abs(hn::Sub(centred, hn::Sub(rounded, magic)));
      const auto settled = hn::Lt(from_centre, sure);
      if (HWY_UNLIKELY(!hn::AllTrue(d, settled))) {
        std::uint8_t bits[8] = {};
        hn::StoreMaskBits(d, hn::Not(settled), bits);
        settle_exactly(values + at + lane, bits[0] | (bits[1] << 8U), bins, block + lane);
      }
    }
    raise_counters(block, counters);
  }
  for (; at < count; ++at) ++counters[bins.bin_of(values[at]) * kCountersPerBin];
}

void count_scaled_bins_here(const float* values, std::size_t count, float scale, std::int32_t first,
                            std::uint32_t* counters) {
  const Floats d;
  const Integers di;
  const FloatVector factor = hn::Set(d, scale);
  const auto offset = hn::Sub(counter_of_lane(), hn::ShiftLeft<2>(hn::Set(di, first)));
  HWY_ALIGN std::int32_t block[kBlock];
  std::size_t at = 0;
  for (; at + kBlock <= count; at += kBlock) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kBlock; lane += hn::Lanes(d)) {
      const FloatVector value = hn::LoadU(d, values + at + lane);
      const auto below = hn::BitCast(di, hn::VecFromMask(d, hn::Lt(value, hn::Zero(d))));
      const auto bin = hn::Add(hn::ConvertTo(di, hn::Mul(value, factor)), below);
      hn::Store(hn::Add(hn::ShiftLeft<2>(bin), offset), di, block + lane);
    }
    raise_counters(block, counters);
  }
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
