// Arithmetic, sums, pooling and blending of steps.
#include "core/kernels/quantized/integer_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/quantized/elementwise_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/kernels/quantized/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::quantized::HWY_NAMESPACE {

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
