#include "core/profile/reduce/vector_loops.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/profile/reduce/scanning_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace litelens::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Integers = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;

}  // namespace

FloatScan scan_floats_here(const float* values, std::size_t count) {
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
      squares = hn::Add(squares,
                        hn::Add(hn::MulAdd(a, a, hn::Mul(b, b)), hn::MulAdd(c, c, hn::Mul(e, e))));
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

// Its `sum` only tells whether all values are finite.
FloatScan scan_range_here(const float* values, std::size_t count) {
  const Floats d;
  const std::size_t lanes = hn::Lanes(d);
  FloatVector low = hn::Set(d, values[0]);
  FloatVector high = low;
  FloatVector sum = hn::Zero(d);
  // Backwards, since the end was written last and is the likeliest to be in cache.
  for (; count >= 4 * lanes; count -= 4 * lanes) {
    const float* const from = values + count - 4 * lanes;
    const FloatVector e = hn::LoadU(d, from + 3 * lanes);
    const FloatVector c = hn::LoadU(d, from + 2 * lanes);
    const FloatVector b = hn::LoadU(d, from + lanes);
    const FloatVector a = hn::LoadU(d, from);
    low = hn::Min(low, hn::Min(hn::Min(a, b), hn::Min(c, e)));
    high = hn::Max(high, hn::Max(hn::Max(a, b), hn::Max(c, e)));
    sum = hn::Add(sum, hn::Add(hn::Add(a, b), hn::Add(c, e)));
  }
  FloatScan result{.min = hn::GetLane(hn::MinOfLanes(d, low)),
                   .max = hn::GetLane(hn::MaxOfLanes(d, high)),
                   .sum = hn::GetLane(hn::SumOfLanes(d, sum))};
  for (const float value : std::span(values, count)) {
    result.min = std::min(result.min, value);
    result.max = std::max(result.max, value);
    result.sum += value;
  }
  return result;
}

}  // namespace litelens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens {

HWY_EXPORT(scan_floats_here);
HWY_EXPORT(scan_range_here);

FloatScan scan_floats(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(scan_floats_here)(values.data(), values.size());
}

std::optional<FloatScan> scan_range(std::span<const float> values) {
  const FloatScan scan = HWY_DYNAMIC_DISPATCH(scan_range_here)(values.data(), values.size());
  return std::isfinite(scan.sum) ? std::optional(scan) : std::nullopt;
}

}  // namespace litelens
#endif
