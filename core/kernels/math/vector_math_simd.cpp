#include <algorithm>
#include <limits>

#include "core/kernels/math/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/math/vector_math_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/math/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::simd::HWY_NAMESPACE {

template <Unary kFunction>
HWY_INLINE Floats apply(Floats x) {
  if constexpr (kFunction == Unary::Abs) return hn::Abs(x);
  if constexpr (kFunction == Unary::Neg) return hn::Neg(x);
  if constexpr (kFunction == Unary::Square) return x * x;
  if constexpr (kFunction == Unary::Sqrt) return hn::Sqrt(x);
  if constexpr (kFunction == Unary::Rsqrt) return splat(1) / hn::Sqrt(x);
  if constexpr (kFunction == Unary::Exp) return exp_of(x);
  if constexpr (kFunction == Unary::Logistic) return logistic_of(x);
  if constexpr (kFunction == Unary::Tanh) return tanh_of(x);
  if constexpr (kFunction == Unary::Erf) return erf_of(x);
  if constexpr (kFunction == Unary::Gelu) return gelu_of(x);
  if constexpr (kFunction == Unary::GeluTanh) return gelu_tanh_of(x);
  return x * splat(1.0F / 6) * hn::Min(hn::Max(x + splat(3), splat(0)), splat(6));
}

template <Binary kFunction>
HWY_INLINE Floats apply(Floats a, Floats b) {
  if constexpr (kFunction == Binary::Add) return a + b;
  if constexpr (kFunction == Binary::Sub) return a - b;
  if constexpr (kFunction == Binary::Mul) return a * b;
  if constexpr (kFunction == Binary::Div) return a / b;
  if constexpr (kFunction == Binary::Min) return hn::IfThenElse(a < b, a, b);
  if constexpr (kFunction == Binary::Max) return hn::IfThenElse(a > b, a, b);
  if constexpr (kFunction == Binary::SquaredDifference) return (a - b) * (a - b);
  return hn::IfThenElse(a >= splat(0), a, a * b);
}

template <Unary kFunction>
void unary_loop(const float* in, std::size_t count, float* out) {
  const FloatTag d;
  std::size_t i = 0;
  for (; i + kFloatLanes <= count; i += kFloatLanes) {
    hn::StoreU(apply<kFunction>(hn::LoadU(d, in + i)), d, out + i);
  }
  if (i < count) store_part(apply<kFunction>(load_part(in + i, count - i)), count - i, out + i);
}

template <Binary kFunction>
void binary_loop(const float* a, std::size_t a_step, const float* b, std::size_t b_step,
                 std::size_t count, float min, float max, float* out) {
  const FloatTag d;
  const Floats low = splat(min);
  const Floats high = splat(max);
  // An operand that stays put is read from a vector of copies, so one loop serves all cases.
  HWY_ALIGN float copies[2][kFloatLanes];
  hn::Store(splat(*a), d, copies[0]);
  hn::Store(splat(*b), d, copies[1]);
  a = a_step != 0 ? a : copies[0];
  b = b_step != 0 ? b : copies[1];
  for (; count >= kFloatLanes; count -= kFloatLanes, out += kFloatLanes) {
    hn::StoreU(clamped(apply<kFunction>(hn::LoadU(d, a), hn::LoadU(d, b)), low, high), d, out);
    a += a_step * kFloatLanes;
    b += b_step * kFloatLanes;
  }
  if (count == 0) return;
  store_part(clamped(apply<kFunction>(load_part(a, count), load_part(b, count)), low, high), count,
             out);
}

void unary_any(Unary function, const float* in, std::size_t count, float* out) {
  using enum Unary;
  static constexpr decltype(&unary_loop<Abs>) kLoops[] = {
      unary_loop<Abs>,   unary_loop<Neg>,  unary_loop<Square>,   unary_loop<Sqrt>,
      unary_loop<Rsqrt>, unary_loop<Exp>,  unary_loop<Logistic>, unary_loop<Tanh>,
      unary_loop<Erf>,   unary_loop<Gelu>, unary_loop<GeluTanh>, unary_loop<HardSwish>};
  kLoops[static_cast<int>(function)](in, count, out);
}

void binary_any(Binary function, const float* a, std::size_t a_step, const float* b,
                std::size_t b_step, std::size_t count, float min, float max, float* out) {
  using enum Binary;
  static constexpr decltype(&binary_loop<Add>) kLoops[] = {binary_loop<Add>,
                                                           binary_loop<Sub>,
                                                           binary_loop<Mul>,
                                                           binary_loop<Div>,
                                                           binary_loop<Min>,
                                                           binary_loop<Max>,
                                                           binary_loop<SquaredDifference>,
                                                           binary_loop<Prelu>};
  kLoops[static_cast<int>(function)](a, a_step, b, b_step, count, min, max, out);
}

void accumulate_loop(const float* in, std::size_t count, float* total) {
  const FloatTag d;
  std::size_t i = 0;
  for (; i + kFloatLanes <= count; i += kFloatLanes) {
    hn::StoreU(hn::LoadU(d, total + i) + hn::LoadU(d, in + i), d, total + i);
  }
  for (; i < count; ++i) total[i] += in[i];
}

// The sum of a[i] × b[i], or of a[i] alone.
template <bool kProduct>
float sum_loop(const float* a, const float* b, std::size_t count) {
  const FloatTag d;
  Floats totals[4] = {splat(0), splat(0), splat(0), splat(0)};
  std::size_t i = 0;
  while (i + 4 * kFloatLanes <= count) {
#pragma GCC unroll 4
    for (Floats& total : totals) {
      total = hn::MulAdd(hn::LoadU(d, a + i), kProduct ? hn::LoadU(d, b + i) : splat(1), total);
      i += kFloatLanes;
    }
  }
  Floats total = (totals[0] + totals[1]) + (totals[2] + totals[3]);
  for (; i + kFloatLanes <= count; i += kFloatLanes) {
    total = hn::MulAdd(hn::LoadU(d, a + i), kProduct ? hn::LoadU(d, b + i) : splat(1), total);
  }
  float sum = lane_sum(total);
  for (; i < count; ++i) sum += kProduct ? a[i] * b[i] : a[i];
  return sum;
}

float sum_any(const float* a, const float* b, std::size_t count) {
  return b != nullptr ? sum_loop<true>(a, b, count) : sum_loop<false>(a, a, count);
}

void softmax_row(const float* in, std::size_t count, float beta, float* out) {
  const FloatTag d;
  const std::size_t whole = count - count % kFloatLanes;
  Floats top = whole == count ? splat(in[0]) : load_part(in + whole, count - whole, in[0]);
  for (std::size_t i = 0; i < whole; i += kFloatLanes) top = hn::Max(top, hn::LoadU(d, in + i));
  top = hn::MaxOfLanes(d, top);
  for (std::size_t i = 0; i < whole; i += kFloatLanes) {
    hn::StoreU(exp_of((hn::LoadU(d, in + i) - top) * splat(beta)), d, out + i);
  }
  if (const std::size_t rest = count - whole; rest != 0) {
    store_part(exp_of((load_part(in + whole, rest) - top) * splat(beta)), rest, out + whole);
  }
  const float scale = 1 / sum_loop<false>(out, out, count);
  binary_loop<Binary::Mul>(out, 1, &scale, 0, count, 0, std::numeric_limits<float>::infinity(),
                           out);
}

}  // namespace litelens::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens::simd {

HWY_EXPORT(unary_any);
HWY_EXPORT(binary_any);
HWY_EXPORT(accumulate_loop);
HWY_EXPORT(sum_any);
HWY_EXPORT(softmax_row);

void unary(Unary function, std::span<const float> in, float* out) {
  HWY_DYNAMIC_DISPATCH(unary_any)(function, in.data(), in.size(), out);
}

void binary(Binary function, const float* a, std::size_t a_step, const float* b, std::size_t b_step,
            std::size_t count, float min, float max, float* out) {
  if (count == 0) return;
  HWY_DYNAMIC_DISPATCH(binary_any)(function, a, a_step, b, b_step, count, min, max, out);
}

void clamp(std::span<const float> in, float min, float max, float* out) {
  constexpr float kOne = 1;
  binary(Binary::Mul, in.data(), 1, &kOne, 0, in.size(), min, max, out);
}

void accumulate(std::span<const float> in, float* total) {
  HWY_DYNAMIC_DISPATCH(accumulate_loop)(in.data(), in.size(), total);
}

float sum(std::span<const float> in) { return dot(in, nullptr); }

float dot(std::span<const float> a, const float* b) {
  return HWY_DYNAMIC_DISPATCH(sum_any)(a.data(), b, a.size());
}

void softmax(std::span<const float> in, float beta, float* out) {
  if (!in.empty()) HWY_DYNAMIC_DISPATCH(softmax_row)(in.data(), in.size(), beta, out);
}

}  // namespace litelens::simd
#endif
