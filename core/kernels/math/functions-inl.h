// Transcendental functions on float vectors, within a few units in the last place. Highway
// includes this once per instruction set, hence the toggling guard.
#if defined(LITELENS_MATH_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LITELENS_MATH_FUNCTIONS_INL_H
#undef LITELENS_MATH_FUNCTIONS_INL_H
#else
#define LITELENS_MATH_FUNCTIONS_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace litelens::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
inline constexpr std::size_t kFloatLanes = hn::MaxLanes(FloatTag());

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }

// Coefficients run from the constant term up.
template <typename... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat(first);
  } else {
    return hn::MulAdd(polynomial(x, rest...), x, splat(first));
  }
}

// Lets NaN through on every CPU.
HWY_INLINE Floats clamped(Floats x, Floats min, Floats max) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  // These instructions give their second operand if either is NaN.
  return hn::Min(max, hn::Max(min, x));
#else
  return hn::IfThenElse(x < min, min, hn::IfThenElse(x > max, max, x));
#endif
}

HWY_INLINE Floats exp_of(Floats x) {
  const hn::RebindToSigned<FloatTag> ints;
  // x = n ln 2 + r. Adding 1.5 × 2^23 rounds n and leaves it in the low bits.
  const Floats rounder = splat(0x1.8p23F);
  x = clamped(x, splat(-88.0F), splat(89.0F));
  const Floats shifted = hn::MulAdd(x, splat(1.44269504F), rounder);
  const Floats n = shifted - rounder;
  const Floats r = hn::MulAdd(n, splat(2.12194440e-4F), hn::MulAdd(n, splat(-0.693359375F), x));
  const Floats twice_exp_r =
      polynomial(r, 2.0F, 2.0F, 1.0F, 2.0F / 6, 2.0F / 24, 2.0F / 120, 2.0F / 720, 2.0F / 5040);
  // 2^(n-1), so that n = 128 fits. What would be subnormal becomes 0, as in the runtime.
  const auto exponent = hn::BitCast(ints, shifted) - hn::Set(ints, 0x4B400000 - 126);
  const auto scale = hn::ShiftLeft<23>(hn::Max(exponent, hn::Zero(ints)));
  return twice_exp_r * hn::BitCast(FloatTag(), scale);
}

HWY_INLINE Floats logistic_of(Floats x) {
  const Floats e = exp_of(hn::Neg(hn::Abs(x)));
  return hn::IfThenElse(x < splat(0), e, splat(1)) / (splat(1) + e);
}

HWY_INLINE Floats tanh_of(Floats x) {
  const Floats size = hn::Abs(x);
  const Floats e = exp_of(size * splat(-2));
  const Floats series = x * polynomial(x * x, 1.0F, -1.0F / 3, 2.0F / 15, -17.0F / 315,
                                       62.0F / 2835, -1382.0F / 155925);
  return hn::IfThenElse(size < splat(0.4F), series,
                        hn::CopySignToAbs((splat(1) - e) / (splat(1) + e), x));
}

// For x >= 0, to 1.5e-7: Abramowitz and Stegun, formula 7.1.26.
HWY_INLINE Floats erfc_of(Floats x) {
  const Floats t = splat(1) / hn::MulAdd(x, splat(0.3275911F), splat(1));
  return t * polynomial(t, 0.254829592F, -0.284496736F, 1.421413741F, -1.453152027F, 1.061405429F) *
         exp_of(hn::Neg(x * x));
}

HWY_INLINE Floats erf_of(Floats x) {
  const Floats series = x * splat(1.12837917F) *
                        polynomial(x * x, 1.0F, -1.0F / 3, 1.0F / 10, -1.0F / 42, 1.0F / 216,
                                   -1.0F / 1320, 1.0F / 9360, -1.0F / 75600);
  const Floats size = hn::Abs(x);
  return hn::IfThenElse(size < splat(0.75F), series,
                        hn::CopySignToAbs(splat(1) - erfc_of(size), x));
}

HWY_INLINE Floats gelu_of(Floats x) {
  const Floats tail = splat(0.5F) * erfc_of(hn::Abs(x) * splat(0.707106781F));
  return x * hn::IfThenElse(x < splat(0), tail, splat(1) - tail);
}

// (1 + tanh u) / 2 is logistic(2u).
HWY_INLINE Floats gelu_tanh_of(Floats x) {
  return x * logistic_of(x * polynomial(x * x, 1.59576912F, 1.59576912F * 0.044715F));
}

// The first `count` lanes from memory, the others `fill`.
HWY_INLINE Floats load_part(const float* from, std::size_t count, float fill = 0) {
  HWY_ALIGN float lanes[kFloatLanes];
  for (std::size_t i = 0; i < kFloatLanes; ++i) lanes[i] = i < count ? from[i] : fill;
  return hn::Load(FloatTag(), lanes);
}

HWY_INLINE void store_part(Floats values, std::size_t count, float* to) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  hn::BlendedStore(values, hn::FirstN(FloatTag(), count), FloatTag(), to);
#else
  HWY_ALIGN float lanes[kFloatLanes];
  hn::Store(values, FloatTag(), lanes);
  for (std::size_t i = 0; i < kFloatLanes; ++i) {
    if (i < count) to[i] = lanes[i];
  }
#endif
}

// A whole vector, or its first `count` lanes if those are fewer.
HWY_INLINE void store_up_to(Floats values, std::size_t count, float* to) {
  if (HWY_LIKELY(count >= kFloatLanes)) return hn::StoreU(values, FloatTag(), to);
  store_part(values, count, to);
}

HWY_INLINE float lane_sum(Floats values) { return hn::GetLane(hn::SumOfLanes(FloatTag(), values)); }

}  // namespace litelens::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
