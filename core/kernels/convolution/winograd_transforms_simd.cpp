#include "core/kernels/convolution/winograd_transforms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/convolution/winograd_transforms_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/math/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::simd::HWY_NAMESPACE {

void transform_input_here(const WinogradInput& given) {
  const FloatTag d;
  const WinogradInput row = given;  // A copy, which the stores cannot alias.
  const Floats sign = splat(row.others_sign);
  for (std::size_t at = 0; at < row.channels; at += kFloatLanes) {
    Floats x[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      x[i] = hn::MulAdd(hn::LoadU(d, row.others[i] + at), sign, hn::LoadU(d, row.pixels[i] + at));
    }
    hn::Store(x[0] - x[2], d, row.terms + at);
    hn::Store(x[1] + x[2], d, row.terms + at + row.step);
    hn::Store(x[2] - x[1], d, row.terms + at + 2 * row.step);
    hn::Store(x[1] - x[3], d, row.terms + at + 3 * row.step);
  }
}

bool transform_output_here(const WinogradOutput& given) {
  const FloatTag d;
  const WinogradOutput row = given;
  const Floats sign = splat(row.sign);
  const Floats min = splat(row.clamp.min);
  const Floats max = splat(row.clamp.max);
  Floats spoiled = splat(0);
  for (std::size_t at = 0; at < row.channels; at += kFloatLanes) {
    Floats m[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) m[i] = hn::Load(d, row.products + at + i * row.step);
    const Floats terms[2] = {m[0] + m[1] + m[2], m[1] - m[2] - m[3]};
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) {
      if (row.pixels[i] == nullptr) break;
      const float* const before = row.bias != nullptr ? row.bias : row.pixels[i];
      const Floats sum = hn::MulAdd(terms[i], sign, hn::LoadU(d, before + at));
      // Zero times a finite sum is zero, and NaN otherwise.
      spoiled = hn::Or(spoiled, sum * splat(0));
      hn::StoreU(clamped(sum, min, max), d, row.pixels[i] + at);
    }
  }
  return hn::AllTrue(d, spoiled == splat(0));
}

}  // namespace litelens::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens::simd {

HWY_EXPORT(transform_input_here);
HWY_EXPORT(transform_output_here);

void transform_input(const WinogradInput& row) { HWY_DYNAMIC_DISPATCH(transform_input_here)(row); }

bool transform_output(const WinogradOutput& row) {
  return HWY_DYNAMIC_DISPATCH(transform_output_here)(row);
}

}  // namespace litelens::simd
#endif
