#include "core/kernels/activation.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/kernels/math/vector_math.h"

namespace litelens {

Activation fused_activation(const Node& node) {
  const std::int64_t code = node.option("fused_activation_function").integer();
  require(code >= 0 && code <= static_cast<int>(Activation::SignBit),
          "its fused activation, number {}, is unknown", code);
  return static_cast<Activation>(code);
}

Clamp clamp_of(Activation activation) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  switch (activation) {
    case Activation::Relu:
      return {0, kInfinity};
    case Activation::ReluN1To1:
      return {-1, 1};
    case Activation::Relu6:
      return {0, 6};
    default:
      return {-kInfinity, kInfinity};
  }
}

Clamp saturating_clamp(const Node& node) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const auto [min, max] = clamp_of(fused_activation(node));
  return {std::max(min, -kLargest), std::min(max, kLargest)};
}

void apply_activation(Activation activation, std::span<float> values) {
  if (activation == Activation::Tanh) {
    simd::unary(simd::Unary::Tanh, values, values.data());
  } else if (activation == Activation::SignBit) {
    for (float& value : values) value = std::signbit(value) ? 1.0F : 0.0F;
  } else if (activation != Activation::None) {
    const auto [min, max] = clamp_of(activation);
    simd::clamp(values, min, max, values.data());
  }
}

}  // namespace litelens
