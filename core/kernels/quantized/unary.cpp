#include <cmath>
#include <numbers>

#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/step_map.h"
#include "core/kernels/quantized/steps.h"

namespace litelens::quantized {
namespace {

using RealFunction = std::function<float(float)>;

struct Ends {
  explicit Ends(const Node& node)
      : in(input_affine(node.input(0))),
        out(output_affine(node.output())),
        is_wide(node.input(0).type() == Type::Int16) {
    require_same_type(node.input(0), node.output());
  }

  // The stored value for steps of the input.
  std::int64_t rescaled(std::int32_t steps, Multiplier by) const {
    return std::int64_t{out.zero_point} + rescale(steps, by);
  }

  KernelAffine in;
  KernelAffine out;
  bool is_wide;
};

StepFunction through_floats(const Ends& ends, const RealFunction& function) {
  return [=](std::int32_t stored) {
    const float real = function(ends.in.dequantize(static_cast<float>(stored)));
    return static_cast<std::int64_t>(
        ends.out.quantize(real, integer_range(Type::Int32), Rounding::Reciprocal32));
  };
}

// As the runtime tabulates a function: whole for 8 bits, and in straight pieces for 16.
StepFunction tabulated(const Ends& ends, const RealFunction& function) {
  if (!ends.is_wide || ends.out.zero_point != 0) return through_floats(ends, function);
  const Polyline line(ends.in.scale, ends.in.zero_point, ends.out.scale, function);
  return [line](std::int32_t stored) { return line(static_cast<std::int16_t>(stored)); };
}

StepFunction clamping(const Node& node, Clamp clamp) {
  const Ends ends(node);
  const Multiplier by = to_multiplier(ends.in.scale / ends.out.scale);
  const Destination limits = output_limits(node.output(), clamp);
  return [=](std::int32_t stored) {
    return std::clamp<std::int64_t>(ends.rescaled(stored - ends.in.zero_point, by), limits.min,
                                    limits.max);
  };
}

StepFunction leaky_relu(const Node& node) {
  const Ends ends(node);
  const auto alpha = static_cast<float>(node.option("alpha").real());
  const Multiplier above = to_multiplier(ends.in.scale / ends.out.scale);
  const Multiplier below = to_multiplier(ends.in.scale * alpha / ends.out.scale);
  return [=](std::int32_t stored) {
    const std::int32_t steps = stored - ends.in.zero_point;
    return ends.rescaled(steps, steps < 0 ? below : above);
  };
}

StepFunction absolute(const Node& node) {
  const Ends ends(node);
  const Multiplier by = to_multiplier(ends.in.scale / ends.out.scale);
  return
      [=](std::int32_t stored) { return ends.rescaled(std::abs(stored - ends.in.zero_point), by); };
}

// x × relu6(x + 3) / 6. For 8 bits, in the runtime's 16-bit steps.
StepFunction hard_swish(const Node& node) {
  const Ends ends(node);
  const float fine_scale = ends.in.scale / 128;
  const Multiplier to_output = to_multiplier(fine_scale / ends.out.scale);
  const Multiplier to_gate = to_multiplier(fine_scale / (3.0F / 32768));
  if (ends.is_wide || to_output.shift > 0) {
    return through_floats(ends, [](float x) { return x * std::clamp(x + 3, 0.0F, 6.0F) / 6; });
  }
  const auto times = [](std::int32_t value, Multiplier by) {
    const std::int32_t factor = saturate<std::int16_t>((by.value + 0x8000LL) >> 16);
    return (saturate<std::int16_t>(value) * factor + (1 << 14)) >> 15;
  };
  return [=](std::int32_t stored) {
    const std::int32_t fine = (stored - ends.in.zero_point) * 128;
    const std::int32_t gate =
        to_gate.shift > 0 ? saturate<std::int16_t>(
                                2LL * times(shift_left_saturated(fine, to_gate.shift - 1), to_gate))
                          : shift_right_rounded(times(fine, to_gate), -to_gate.shift);
    const std::int32_t product = ((gate + 32768) >> 1) * times(fine, to_output) / 32768;
    return ends.out.zero_point + shift_right_rounded(product, -to_output.shift);
  };
}

// The logistic function at i / 24, as Q0.16. Each corner is lifted by half of the sag of the
// straight pieces beside it.
const std::array<std::int32_t, 256>& logistic_corners() {
  static const auto corners = [] {
    const auto at = [](int i) { return 65536 / (1 + std::exp(-i / 24.0)); };
    std::array<std::int32_t, 256> result{};
    for (int i = 0; i < 255; ++i) {
      result[i] = round_to_int(at(i) + (2 * at(i) - at(i - 1) - at(i + 1)) / 16);
    }
    result.back() = 65535;
    return result;
  }();
  return corners;
}

// Both curves come from that table, since tanh(x) = 2 × logistic(2x) − 1. The output is Q0.15.
StepFunction wide_sigmoid(float scale, bool is_tanh) {
  // An input becomes units of 2^-12 / 3, through a factor of 15 bits.
  const double exponent = std::log2(scale) + 12;
  const bool is_exact = std::abs(exponent) < 1e-3 || (is_tanh && std::abs(exponent - 1) < 1e-3);
  double factor = 3 * (is_exact ? std::exp2(std::round(exponent)) : scale * 4096.0);
  int shift = 0;
  for (; factor <= 32767 / 2.0 && shift <= 30; ++shift) factor *= 2;
  const auto whole_factor = static_cast<std::int64_t>(std::min(factor, 0x1p31));
  const int fraction_bits = is_tanh ? 8 : 9;
  return [=, &corners = logistic_corners()](std::int32_t stored) -> std::int64_t {
    const std::int64_t x = (stored * whole_factor + ((std::int64_t{1} << shift) >> 1)) >> shift;
    const std::int64_t piece = std::abs(x) >> fraction_bits;
    const std::int64_t fraction = std::abs(x) - (piece << fraction_bits);
    std::int64_t y = is_tanh ? 0xFFFF << 8 : 0x7FFF << 10;
    if (piece < 255) {
      y = (corners[piece] << fraction_bits) + fraction * (corners[piece + 1] - corners[piece]);
    }
    if (is_tanh) return x >= 0 ? (y - (1 << 23) + 128) >> 8 : ((1 << 23) - y + 127) >> 8;
    return x >= 0 ? (y + 512) >> 10 : ((1 << 25) - y + 511) >> 10;
  };
}

StepFunction sigmoid(const Node& node) {
  const Ends ends(node);
  const bool is_tanh = node.op->code == Op::TANH;
  if (ends.is_wide && ends.in.zero_point == 0 && ends.out.zero_point == 0 &&
      std::abs(std::log2(ends.out.scale) + 15) < 1e-3) {
    return wide_sigmoid(ends.in.scale, is_tanh);
  }
  return through_floats(ends,
                        [=](float x) { return is_tanh ? std::tanh(x) : 1 / (1 + std::exp(-x)); });
}

StepFunction gelu(const Node& node) {
  return tabulated(Ends(node), [approximate = node.option("approximate").flag()](float x) {
    constexpr float kRootOfHalf = std::numbers::sqrt2_v<float> / 2;
    constexpr float kRootOfTwoOverPi =
        std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
    return 0.5F * x *
           (approximate ? 1 + std::tanh(kRootOfTwoOverPi * (x + 0.044715F * x * x * x))
                        : std::erfc(-x * kRootOfHalf));
  });
}

// Where these are not defined, they give the end of the output's range.
StepFunction logarithm(const Node& node) {
  const Ends ends(node);
  const float lowest = ends.out.dequantize(static_cast<float>(stored_limits(node.output()).min));
  return tabulated(ends, [=](float x) { return x > 0 ? std::log(x) : lowest; });
}

StepFunction reciprocal_root(const Node& node) {
  const Ends ends(node);
  const float highest = ends.out.dequantize(static_cast<float>(stored_limits(node.output()).max));
  return tabulated(ends, [=](float x) { return x > 0 ? 1 / std::sqrt(x) : highest; });
}

}  // namespace

void add_unary(Registry& registry) {
  const auto add = [&](Op code, std::function<StepFunction(const Node&)> make) {
    registry.add(code, for_integers(mapping_steps(std::move(make))));
  };
  const auto add_clamp = [&](Op code, Clamp clamp) {
    add(code, [=](const Node& node) { return clamping(node, clamp); });
  };
  const auto add_tabulated = [&](Op code, float (*function)(float)) {
    add(code, [=](const Node& node) { return tabulated(Ends(node), function); });
  };
  add_clamp(Op::RELU, clamp_of(Activation::Relu));
  add_clamp(Op::RELU6, clamp_of(Activation::Relu6));
  add_clamp(Op::RELU_N1_TO_1, clamp_of(Activation::ReluN1To1));
  add_clamp(Op::RELU_0_TO_1, {0, 1});
  add(Op::LEAKY_RELU, leaky_relu);
  add(Op::ABS, absolute);
  add(Op::HARD_SWISH, hard_swish);
  add(Op::LOGISTIC, sigmoid);
  add(Op::TANH, sigmoid);
  add(Op::GELU, gelu);
  add(Op::LOG, logarithm);
  add(Op::RSQRT, reciprocal_root);
  add(Op::SQRT, [](const Node& node) {
    return through_floats(Ends(node), [](float x) { return std::sqrt(std::max(x, 0.0F)); });
  });
  add_tabulated(Op::EXP, [](float x) { return std::exp(x); });
  add_tabulated(Op::ELU, [](float x) { return x < 0 ? std::expm1(x) : x; });
}

}  // namespace litelens::quantized
