// Steps from stored values and floats, and results from sums.
#include <cmath>

#include "core/kernels/quantized/integer_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/quantized/scaling_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/kernels/quantized/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::quantized::HWY_NAMESPACE {

void bytes_to_steps(const std::byte* in, bool is_signed, std::int32_t zero_point,
                    std::int64_t count, std::int16_t* out) {
  const hn::ScalableTag<std::int16_t> steps;
  const hn::Rebind<std::uint8_t, decltype(steps)> bytes;
  const int sign_bit = is_signed ? 0x80 : 0;
  const auto flip = hn::Set(bytes, static_cast<std::uint8_t>(sign_bit));
  const auto zero = hn::Set(steps, static_cast<std::int16_t>(zero_point + sign_bit));
  for (std::int64_t i = 0; i < count; i += static_cast<std::int64_t>(hn::Lanes(steps))) {
    const auto stored = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(in) + i);
    hn::StoreU(hn::Sub(hn::PromoteTo(steps, hn::Xor(stored, flip)), zero), steps, out + i);
  }
}

void round_floats(const float* in, std::int64_t count, float divisor, float factor, float offset,
                  const Destination& out) {
  const Writer writer(out, count);
  const Floats under_half = splat(0.49999997F);
  for (std::int64_t i = 0; i < count; i += kLanes) {
    Floats x = hn::Div(load_floats(in + i, count - i), splat(divisor));
    x = hn::Add(hn::Mul(x, splat(factor)), splat(offset));
    x = hn::Min(hn::Max(hn::IfThenZeroElse(hn::IsNaN(x), x), splat(-1e9F)), splat(1e9F));
    writer.write(hn::ConvertTo(kInts, hn::Add(x, hn::CopySignToAbs(under_half, x))), i);
  }
}

FloatRange float_range(const float* in, std::int64_t count) {
  Floats low = splat(0.0F);
  Floats high = low;
  Floats nan_unless_finite = low;
  for (std::int64_t i = 0; i < count; i += kLanes) {
    const Floats x = load_floats(in + i, count - i);
    low = hn::Min(low, x);
    high = hn::Max(high, x);
    nan_unless_finite = hn::Or(nan_unless_finite, hn::Mul(x, splat(0.0F)));
  }
  if (!hn::AllFalse(kFloats, hn::IsNaN(nan_unless_finite))) return {NAN, NAN};
  return {hn::GetLane(hn::MinOfLanes(kFloats, low)), hn::GetLane(hn::MaxOfLanes(kFloats, high))};
}

void store_steps(const std::int32_t* steps, std::int64_t count, const Destination& out) {
  const Writer writer(out, count);
  for (std::int64_t i = 0; i < count; i += kLanes) writer.write(hn::LoadU(kInts, steps + i), i);
}

void rescale_in_place(std::int32_t* sums, std::int64_t count, Multiplier by) {
  const Multipliers scale = splat(by);
  for (std::int64_t i = 0; i < count; i += kLanes) {
    hn::StoreU(scale(hn::LoadU(kInts, sums + i)), kInts, sums + i);
  }
}

void rescale_sums(const std::int32_t* sums, std::int64_t count, Multiplier by,
                  const Destination& out) {
  const Writer writer(out, count);
  const Multipliers scale = splat(by);
  for (std::int64_t i = 0; i < count; i += kLanes) {
    writer.write(scale(hn::LoadU(kInts, sums + i)), i);
  }
}

void rescale_channels(const std::int32_t* sums, std::int64_t count, const ChannelScaling& scaling,
                      const Destination& out) {
  const Writer writer(out, count);
  const auto [bias, multiplier, left, right, period] = scaling;
  // A period's last vector may reach into the next period, which then overwrites it.
  for (std::int64_t start = 0; start < count; start += period) {
    const std::int64_t length = std::min(period, count - start);
    for (std::int64_t i = 0; i < length; i += kLanes) {
      const Multipliers scale{hn::LoadU(kInts, multiplier + i), hn::LoadU(kInts, left + i),
                              hn::LoadU(kInts, right + i)};
      const Ints sum = hn::Add(hn::LoadU(kInts, sums + start + i), hn::LoadU(kInts, bias + i));
      writer.write(scale(sum), start + i);
    }
  }
}

constexpr hn::ScalableTag<double> kDoubles;
constexpr hn::Rebind<std::int32_t, hn::ScalableTag<double>> kHalfInts;
constexpr auto kDoubleLanes = static_cast<std::int64_t>(hn::MaxLanes(kDoubles));

void add_to_wide(const std::int32_t* sums, std::int64_t count, double weight, double* totals) {
  std::int64_t i = 0;
  for (; i + kDoubleLanes <= count; i += kDoubleLanes) {
    const auto sum = hn::PromoteTo(kDoubles, hn::LoadU(kHalfInts, sums + i));
    hn::StoreU(hn::MulAdd(sum, hn::Set(kDoubles, weight), hn::LoadU(kDoubles, totals + i)),
               kDoubles, totals + i);
  }
  for (; i < count; ++i) totals[i] += sums[i] * weight;
}

void scale_wide(const double* sums, const double* bias, const double* factors, std::int64_t count,
                std::int32_t* out) {
  for (std::int64_t i = 0; i < count; i += kDoubleLanes) {
    const auto sum = hn::Add(hn::LoadU(kDoubles, sums + i), hn::LoadU(kDoubles, bias + i));
    const auto product = hn::Mul(sum, hn::LoadU(kDoubles, factors + i));
    const auto rounded = hn::Floor(hn::Add(product, hn::Set(kDoubles, 0.5)));
    hn::StoreU(hn::DemoteTo(kHalfInts, rounded), kHalfInts, out + i);
  }
}

void sums_to_floats(const std::int32_t* sums, std::int64_t count, float scale, const float* scales,
                    const float* base, FloatRange clamp, float* out) {
  std::int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const Floats sum = hn::ConvertTo(kFloats, hn::LoadU(kInts, sums + i));
    const Floats factor = hn::Mul(splat(scale), hn::LoadU(kFloats, scales + i));
    const Floats x = hn::Add(hn::LoadU(kFloats, base + i), hn::Mul(sum, factor));
    const Floats clamped = hn::Min(hn::Max(x, splat(clamp.min)), splat(clamp.max));
    hn::StoreU(hn::IfThenElse(hn::IsNaN(x), x, clamped), kFloats, out + i);
  }
  for (; i < count; ++i) {
    const float x = base[i] + static_cast<float>(sums[i]) * (scale * scales[i]);
    out[i] = std::clamp(x, clamp.min, clamp.max);
  }
}

}  // namespace litelens::quantized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens::quantized {

HWY_EXPORT(bytes_to_steps);
void bytes_to_steps(const std::byte* in, bool is_signed, std::int32_t zero_point,
                    std::int64_t count, std::int16_t* out) {
  HWY_DYNAMIC_DISPATCH(bytes_to_steps)(in, is_signed, zero_point, count, out);
}

HWY_EXPORT(round_floats);
void round_floats(const float* in, std::int64_t count, float divisor, float factor, float offset,
                  const Destination& out) {
  HWY_DYNAMIC_DISPATCH(round_floats)(in, count, divisor, factor, offset, out);
}

HWY_EXPORT(float_range);
FloatRange float_range(const float* in, std::int64_t count) {
  return HWY_DYNAMIC_DISPATCH(float_range)(in, count);
}

HWY_EXPORT(store_steps);
void store_steps(const std::int32_t* steps, std::int64_t count, const Destination& out) {
  HWY_DYNAMIC_DISPATCH(store_steps)(steps, count, out);
}

HWY_EXPORT(rescale_in_place);
void rescale_in_place(std::int32_t* sums, std::int64_t count, Multiplier by) {
  HWY_DYNAMIC_DISPATCH(rescale_in_place)(sums, count, by);
}

HWY_EXPORT(rescale_sums);
void rescale_sums(const std::int32_t* sums, std::int64_t count, Multiplier by,
                  const Destination& out) {
  HWY_DYNAMIC_DISPATCH(rescale_sums)(sums, count, by, out);
}

HWY_EXPORT(rescale_channels);
void rescale_channels(const std::int32_t* sums, std::int64_t count, const ChannelScaling& scaling,
                      const Destination& out) {
  HWY_DYNAMIC_DISPATCH(rescale_channels)(sums, count, scaling, out);
}

HWY_EXPORT(add_to_wide);
void add_to_wide(const std::int32_t* sums, std::int64_t count, double weight, double* totals) {
  HWY_DYNAMIC_DISPATCH(add_to_wide)(sums, count, weight, totals);
}

HWY_EXPORT(scale_wide);
void scale_wide(const double* sums, const double* bias, const double* factors, std::int64_t count,
                std::int32_t* out) {
  HWY_DYNAMIC_DISPATCH(scale_wide)(sums, bias, factors, count, out);
}

HWY_EXPORT(sums_to_floats);
void sums_to_floats(const std::int32_t* sums, std::int64_t count, float scale, const float* scales,
                    const float* base, FloatRange clamp, float* out) {
  HWY_DYNAMIC_DISPATCH(sums_to_floats)(sums, count, scale, scales, base, clamp, out);
}

}  // namespace litelens::quantized
#endif
