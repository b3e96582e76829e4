#include <cmath>
#include <cstring>

#include "core/kernels/quantized/integer_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/quantized/integer_math_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace litelens::quantized::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::int32_t> kInts;
constexpr hn::ScalableTag<float> kFloats;
using IntTag = hn::ScalableTag<std::int32_t>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<hn::ScalableTag<float>>;
constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(kInts));

HWY_INLINE Ints splat(std::int32_t value) { return hn::Set(kInts, value); }
HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }

HWY_INLINE Ints load_steps(const std::int16_t* in) {
  return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<std::int16_t, IntTag>(), in));
}

// Zeros stand in for the values past the end.
HWY_INLINE Floats load_floats(const float* in, std::int64_t available) {
  if (available >= kLanes) return hn::LoadU(kFloats, in);
  float last[kLanes] = {};
  std::memcpy(last, in, available * sizeof(float));
  return hn::LoadU(kFloats, last);
}

class Writer {
 public:
  HWY_INLINE Writer(const Destination& out, std::int64_t count)
      : min_(splat(out.min - out.zero_point)),
        max_(splat(out.max - out.zero_point)),
        zero_point_(splat(out.zero_point)),
        data_(out.data),
        value_bytes_(out.value_bytes),
        count_(count) {}

  HWY_INLINE void write(Ints steps, std::int64_t index) const {
    const Ints values = hn::Add(hn::Min(hn::Max(steps, min_), max_), zero_point_);
    if (index + kLanes <= count_) [[likely]] {
      store(values, data_ + index * value_bytes_);
      return;
    }
    std::uint16_t last[kLanes];
    store(values, last);
    std::memcpy(data_ + index * value_bytes_, last, (count_ - index) * value_bytes_);
  }

 private:
  HWY_INLINE void store(Ints values, void* to) const {
    const auto bits = hn::BitCast(hn::RebindToUnsigned<IntTag>(), values);
    if (value_bytes_ == 1) {
      const hn::Rebind<std::uint8_t, IntTag> bytes;
      hn::StoreU(hn::TruncateTo(bytes, bits), bytes, static_cast<std::uint8_t*>(to));
    } else {
      const hn::Rebind<std::uint16_t, IntTag> words;
      hn::StoreU(hn::TruncateTo(words, bits), words, static_cast<std::uint16_t*>(to));
    }
  }

  Ints min_;
  Ints max_;
  Ints zero_point_;
  std::byte* data_;
  std::int64_t value_bytes_;
  std::int64_t count_;
};

HWY_INLINE Ints high_products(Ints a, Ints b) {
#if HWY_TARGET == HWY_SCALAR
  return splat(high_product(a.raw, b.raw));
#else
  const hn::Repartition<std::uint64_t, IntTag> wide;
  const auto half = hn::Set(wide, 1U << 30);
  const Ints odd_a = hn::BitCast(kInts, hn::ShiftRight<32>(hn::BitCast(wide, a)));
  const Ints odd_b = hn::BitCast(kInts, hn::ShiftRight<32>(hn::BitCast(wide, b)));
  const auto even = hn::Add(hn::BitCast(wide, hn::MulEven(a, b)), half);
  const auto odd = hn::Add(hn::BitCast(wide, hn::MulEven(odd_a, odd_b)), half);
  return hn::OddEven(hn::BitCast(kInts, hn::Add(odd, odd)),
                     hn::BitCast(kInts, hn::ShiftRight<31>(even)));
#endif
}

// rescale(), lane by lane.
struct Multipliers {
  Ints value;
  Ints left;
  Ints right;

  HWY_INLINE Ints operator()(Ints x) const {
    const Ints product = high_products(hn::Shl(x, left), value);
    // Comparing the dropped bits, unlike adding a half, cannot overflow on a saturated bias.
    const Ints dropped = hn::Not(hn::Shl(splat(-1), right));
    const Ints threshold = hn::Sub(hn::ShiftRight<1>(dropped), hn::BroadcastSignBit(product));
    const Ints round_up = hn::VecFromMask(kInts, hn::Gt(hn::And(product, dropped), threshold));
    return hn::Sub(hn::Shr(product, right), round_up);
  }
};

HWY_INLINE Multipliers splat(Multiplier by, int headroom = 0) {
  return {splat(by.value), splat(std::max(by.shift, 0) + headroom), splat(std::max(-by.shift, 0))};
}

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

template <Combination kKind>
void combine_as(const Combiner& how, const std::int16_t* a, const std::int16_t* b,
                std::int64_t count, const Destination& out) {
  const Writer writer(out, count);
  const Multipliers first = splat(how.first, how.headroom);
  const Multipliers second = splat(how.second, how.headroom);
  const Multipliers result = splat(how.result);
  for (std::int64_t i = 0; i < count; i += kLanes) {
    const Ints x = load_steps(a + i);
    const Ints y = load_steps(b + i);
    if constexpr (kKind == Combination::Add) {
      writer.write(result(hn::Add(first(x), second(y))), i);
    } else if constexpr (kKind == Combination::Subtract) {
      writer.write(result(hn::Sub(first(x), second(y))), i);
    } else if constexpr (kKind == Combination::SquaredDifference) {
      const Ints difference = hn::Sub(first(x), second(y));
      writer.write(result(hn::Mul(difference, difference)), i);
    } else if constexpr (kKind == Combination::Multiply) {
      writer.write(result(hn::Mul(x, y)), i);
    } else if constexpr (kKind == Combination::Prelu) {
      writer.write(hn::IfThenElse(hn::Lt(x, splat(0)), result(hn::Mul(x, y)), first(x)), i);
    } else {
      writer.write(kKind == Combination::Minimum ? hn::Min(x, y) : hn::Max(x, y), i);
    }
  }
}

void combine(const Combiner& how, const std::int16_t* a, const std::int16_t* b, std::int64_t count,
             const Destination& out) {
  using enum Combination;
  switch (how.kind) {
    case Add:
      return combine_as<Add>(how, a, b, count, out);
    case Subtract:
      return combine_as<Subtract>(how, a, b, count, out);
    case SquaredDifference:
      return combine_as<SquaredDifference>(how, a, b, count, out);
    case Multiply:
      return combine_as<Multiply>(how, a, b, count, out);
    case Prelu:
      return combine_as<Prelu>(how, a, b, count, out);
    case Minimum:
      return combine_as<Minimum>(how, a, b, count, out);
    case Maximum:
      return combine_as<Maximum>(how, a, b, count, out);
  }
}

void add_steps(const std::int16_t* in, std::int64_t count, std::int32_t* totals) {
  for (std::int64_t i = 0; i < count; i += kLanes) {
    Ints x = load_steps(in + i);
    if (count - i < kLanes) x = hn::IfThenElseZero(hn::FirstN(kInts, count - i), x);
    hn::StoreU(hn::Add(hn::LoadU(kInts, totals + i), x), kInts, totals + i);
  }
}

std::int32_t sum_steps(const std::int16_t* in, std::int64_t count) {
  Ints total = splat(0);
  for (std::int64_t i = 0; i < count; i += kLanes) {
    Ints x = load_steps(in + i);
    if (count - i < kLanes) x = hn::IfThenElseZero(hn::FirstN(kInts, count - i), x);
    total = hn::Add(total, x);
  }
  return hn::GetLane(hn::SumOfLanes(kInts, total));
}

// Halves away from zero. A quotient has 16 bits, so the float estimate is off by one at most.
HWY_INLINE Ints divide_rounded(Ints sum, std::int32_t divisor) {
  const Ints dividend = hn::Add(hn::Abs(sum), splat(divisor / 2));
  const Floats estimate =
      hn::Mul(hn::ConvertTo(kFloats, dividend), splat(1 / static_cast<float>(divisor)));
  Ints quotient = hn::ConvertTo(kInts, estimate);
  const Ints remainder = hn::Sub(dividend, hn::Mul(quotient, splat(divisor)));
  quotient = hn::Add(quotient, hn::BroadcastSignBit(remainder));
  quotient = hn::Sub(quotient, hn::VecFromMask(kInts, hn::Gt(remainder, splat(divisor - 1))));
  return hn::IfThenElse(hn::Lt(sum, splat(0)), hn::Neg(quotient), quotient);
}

void pool_patch(const Patch& patch, bool average, const Destination& out) {
  const auto [first, rows, columns, row_stride, channels] = patch;
  const Writer writer(out, channels);
  const auto size = saturate<std::int32_t>(rows * columns);
  for (std::int64_t channel = 0; channel < channels; channel += kLanes) {
    Ints total = splat(0);
    Ints largest = load_steps(first + channel);
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; ++column) {
        const Ints x = load_steps(first + row * row_stride + column * channels + channel);
        total = hn::Add(total, x);
        largest = hn::Max(largest, x);
      }
    }
    writer.write(average ? divide_rounded(total, size) : largest, channel);
  }
}

void blend_pixel(const Neighbours& around, bool in_fixed_point, std::int64_t channels,
                 const Destination& out) {
  const Writer writer(out, channels);
  const auto [upper_left, upper_right, lower_left, lower_right, down, right] = around;
  if (in_fixed_point) {
    const auto y = static_cast<std::int32_t>(down * 1024);
    const auto x = static_cast<std::int32_t>(right * 1024);
    for (std::int64_t i = 0; i < channels; i += kLanes) {
      Ints sum = hn::Mul(load_steps(upper_left + i), splat((1024 - y) * (1024 - x)));
      sum = hn::Add(sum, hn::Mul(load_steps(lower_left + i), splat(y * (1024 - x))));
      sum = hn::Add(sum, hn::Mul(load_steps(upper_right + i), splat((1024 - y) * x)));
      sum = hn::Add(sum, hn::Mul(load_steps(lower_right + i), splat(y * x)));
      const Ints half = hn::Add(splat(1 << 19), hn::BroadcastSignBit(sum));
      writer.write(hn::ShiftRight<20>(hn::Add(sum, half)), i);
    }
    return;
  }
  const auto share = [](const std::int16_t* pixel, float vertical, float horizontal) HWY_ATTR {
    const Floats value = hn::ConvertTo(kFloats, load_steps(pixel));
    return hn::Mul(hn::Mul(value, splat(vertical)), splat(horizontal));
  };
  for (std::int64_t i = 0; i < channels; i += kLanes) {
    Floats sum = share(upper_left + i, 1 - down, 1 - right);
    sum = hn::Add(sum, share(lower_left + i, down, 1 - right));
    sum = hn::Add(sum, share(upper_right + i, 1 - down, right));
    sum = hn::Add(sum, share(lower_right + i, down, right));
    writer.write(hn::ConvertTo(kInts, hn::Add(sum, splat(0.5F))), i);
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

HWY_EXPORT(sums_to_floats);
void sums_to_floats(const std::int32_t* sums, std::int64_t count, float scale, const float* scales,
                    const float* base, FloatRange clamp, float* out) {
  HWY_DYNAMIC_DISPATCH(sums_to_floats)(sums, count, scale, scales, base, clamp, out);
}

HWY_EXPORT(combine);
void combine(const Combiner& how, const std::int16_t* a, const std::int16_t* b, std::int64_t count,
             const Destination& out) {
  HWY_DYNAMIC_DISPATCH(combine)(how, a, b, count, out);
}

HWY_EXPORT(add_steps);
void add_steps(const std::int16_t* in, std::int64_t count, std::int32_t* totals) {
  HWY_DYNAMIC_DISPATCH(add_steps)(in, count, totals);
}

HWY_EXPORT(sum_steps);
std::int32_t sum_steps(const std::int16_t* in, std::int64_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_steps)(in, count);
}

HWY_EXPORT(pool_patch);
void pool_patch(const Patch& patch, bool average, const Destination& out) {
  HWY_DYNAMIC_DISPATCH(pool_patch)(patch, average, out);
}

HWY_EXPORT(blend_pixel);
void blend_pixel(const Neighbours& around, bool in_fixed_point, std::int64_t channels,
                 const Destination& out) {
  HWY_DYNAMIC_DISPATCH(blend_pixel)(around, in_fixed_point, channels, out);
}

}  // namespace litelens::quantized
#endif
