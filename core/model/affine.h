#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "core/model/tensor.h"

// real = scale × (stored − zero point), in both directions, and the choice of those two numbers.
namespace litelens {

struct ValueRange {
  double min = 0;
  double max = 0;

  // A quantized range always takes in zero.
  ValueRange with_zero() const { return {std::min(min, 0.0), std::max(max, 0.0)}; }
  double span() const { return with_zero().max - with_zero().min; }
};

// How a real value is turned into steps, before halves are rounded away from zero. The ways differ
// by one step, for values next to a half.
enum class Rounding {
  Exact,
  Quotient32,    // Divided in float32, as TensorFlow Lite's QUANTIZE does.
  Reciprocal32,  // Times 1 / scale in float32, as its kernels that look results up in a table do.
};

template <typename Real, typename Whole>
struct BasicAffine {
  Real scale = 1;
  Whole zero_point = 0;

  bool operator==(const BasicAffine&) const = default;
  bool has_usable_scale() const { return scale > 0 && std::isfinite(scale); }

  Real dequantize(Real stored) const { return (stored - static_cast<Real>(zero_point)) * scale; }

  // The nearest stored value within the limits; the zero point for NaN.
  double quantize(double real, IntegerRange limits, Rounding rounding = Rounding::Exact) const {
    const auto real32 = static_cast<float>(real);
    const auto scale32 = static_cast<float>(scale);
    const double steps = rounding == Rounding::Exact        ? real / scale
                         : rounding == Rounding::Quotient32 ? real32 / scale32
                                                            : real32 * (1 / scale32);
    return std::clamp((std::isnan(steps) ? 0 : std::round(steps)) + zero_point, limits.min,
                      limits.max);
  }

  // What an integer type can hold, and this many steps more at each end.
  ValueRange range(Type type, double slack = 0) const {
    const IntegerRange stored = integer_range(type);
    return {(stored.min - zero_point - slack) * scale, (stored.max - zero_point + slack) * scale};
  }
};

// Holds whatever a file can say.
using Affine = BasicAffine<double, double>;

// As TensorFlow Lite's kernels hold it, so that arithmetic with it rounds as theirs does.
using KernelAffine = BasicAffine<float, std::int32_t>;

// Of integers with a single scale.
bool has_one_scale(Type type, const Quantization& quantization);
inline bool has_one_scale(const Tensor& tensor) {
  return has_one_scale(tensor.type, tensor.quantization);
}

// For a quantization that lists its scales. A single one serves every channel.
Affine affine_of(const Quantization& quantization, std::size_t channel = 0);

// What a tensor's channel can hold. Nothing unless it lists a usable scale for integers.
std::optional<ValueRange> representable_range(const Tensor& tensor, std::size_t channel = 0);

// How a range is laid onto steps. Each way makes 0 fall on one.
enum class Fit {
  Asymmetric,    // As the converter does for activations: the range is widened to hold 0.
  Symmetric,     // As it does for weights and int16: zero point 0, and the lowest step unused.
  WhileRunning,  // Asymmetric, as dynamic-range kernels do: from the end that errs less.
  FakeQuant,     // As FAKE_QUANT does, in float32: the range is shifted, and not widened.
};

// Scale and zero point are 0 for a range that holds nothing but 0.
Affine fit_affine(ValueRange range, IntegerRange limits, Fit fit = Fit::Asymmetric);

// Whole arrays of up to 16 bits, in float32 loops that a compiler can vectorize.
template <typename T>
void dequantize_values(std::span<const T> stored, Affine affine, std::span<float> out) {
  const BasicAffine<float, float> narrow{static_cast<float>(affine.scale),
                                         static_cast<float>(affine.zero_point)};
  std::ranges::transform(stored, out.begin(), [=](T value) { return narrow.dequantize(value); });
}

// By Rounding::Quotient32. A zero point that T cannot hold counts as the nearest that it can.
template <typename T>
void quantize_values(std::span<const float> real, Affine affine, std::span<T> out) {
  using Limits = std::numeric_limits<T>;
  constexpr float kBelowHalf = 0x1.fffffep-2F;  // Adding 0.5 would round this very value up.
  const auto scale = static_cast<float>(affine.scale);
  const auto zero =
      static_cast<int>(std::clamp<double>(affine.zero_point, Limits::min(), Limits::max()));
  const auto low = static_cast<float>(Limits::min() - zero);
  const auto high = static_cast<float>(Limits::max() - zero);
  std::ranges::transform(real, out.begin(), [=](float value) {
    const float steps = std::isnan(value) ? 0 : std::clamp(value / scale, low, high);
    return static_cast<T>(static_cast<int>(steps + std::copysign(kBelowHalf, steps)) + zero);
  });
}

}  // namespace litelens
