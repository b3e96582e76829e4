#include "core/kernels/quantized/steps.h"

#include <cmath>

namespace litelens::quantized {

KernelAffine checked_affine(const Quantization& quantization, Type type, std::string_view role) {
  using Kind = Quantization::Kind;
  require(quantization.kind != Kind::None, "the {} has no scale, though the operator is quantized",
          role);
  require((quantization.kind == Kind::PerTensor || quantization.kind == Kind::PerAxis) &&
              quantization.scales.size() == 1 && quantization.zero_points.size() == 1,
          "the {} must have one scale and one zero point for all its values", role);
  require(is_integer(type), "the {} is {}, where integers are needed", role, type_name(type));
  const float scale = quantization.scales[0];
  require(std::isfinite(scale) && scale >= 0, "the {} has the scale {}; quantize the model again",
          role, scale);
  const std::int64_t zero_point = quantization.zero_points[0];
  const IntegerRange range = integer_range(type);
  require(zero_point == saturate<std::int32_t>(zero_point) &&
              static_cast<double>(zero_point) >= range.min &&
              static_cast<double>(zero_point) <= range.max,
          "the {} has the zero point {}, which {} cannot hold; quantize the model again", role,
          zero_point, type_name(type));
  return {scale, static_cast<std::int32_t>(zero_point)};
}

KernelAffine input_affine(const Array& array, std::string_view role) {
  return checked_affine(array.quantization(), array.type(), role);
}

KernelAffine output_affine(const Array& array, std::string_view role) {
  const KernelAffine affine = input_affine(array, role);
  require(affine.scale > 0, "the {} has the scale 0; quantize the model again", role);
  return affine;
}

void require_step_type(const Array& array, std::string_view role) {
  const Type type = array.type();
  require(type == Type::Int8 || type == Type::UInt8 || type == Type::Int16,
          "the {} is {}, where int8, uint8 or int16 is needed", role, type_name(type));
}

Destination stored_limits(const Array& output, Activation activation) {
  if (activation != Activation::None) {
    Destination limits = output_limits(output, clamp_of(activation));
    limits.zero_point = 0;
    return limits;
  }
  if (output.type() != Type::Int4 && output.type() != Type::UInt4)
    require_step_type(output, "output");
  const IntegerRange range = integer_range(output.type());
  return {.value_bytes = static_cast<std::int64_t>(element_bytes(output.type())),
          .min = static_cast<std::int32_t>(range.min),
          .max = static_cast<std::int32_t>(range.max)};
}

Destination output_limits(const Array& output, Clamp clamp) {
  const Destination whole = stored_limits(output);
  const KernelAffine affine = output_affine(output);
  const auto stored = [&](float real) {
    const IntegerRange limits{static_cast<double>(whole.min), static_cast<double>(whole.max)};
    return static_cast<std::int32_t>(affine.quantize(real, limits, Rounding::Quotient32));
  };
  return {nullptr, whole.value_bytes, affine.zero_point, stored(clamp.min), stored(clamp.max)};
}

Destination allocate_output(Array& output, const Shape& shape, Destination limits) {
  limits.data = output.allocate_bytes(shape).data();
  return limits;
}

std::int16_t* allocate_steps(Steps& steps, const Array& pool_of, std::int64_t count) {
  steps.memory = pool_of.scratch(Type::Int16);
  std::int16_t* data = steps.memory.allocate<std::int16_t>({count + kSlack}).data();
  steps.data = data;
  return data;
}

Steps steps_of(const Array& array, std::int32_t zero_point) {
  require_step_type(array, "input");
  Steps steps;
  if (array.type() == Type::Int16) {
    require(zero_point == 0, "an int16 input has the zero point {}, where the runtime needs 0",
            zero_point);
    steps.data = array.values<std::int16_t>().data();
  } else {
    bytes_to_steps(array.bytes().data(), array.type() == Type::Int8, zero_point, array.size(),
                   allocate_steps(steps, array, array.size()));
  }
  return steps;
}

void quantize_rows(const float* in, std::int64_t rows, std::int64_t length, bool asymmetric,
                   std::int16_t* out, std::vector<float>& scales) {
  constexpr IntegerRange kBytes{-128, 127};
  scales.resize(rows);
  for (std::int64_t row = 0; row < rows; ++row, in += length, out += length) {
    const FloatRange range = float_range(in, length);
    auto* steps = reinterpret_cast<std::byte*>(out);
    if (!(range.min < range.max)) {
      std::fill_n(out, length, 0);
      scales[row] = std::isnan(range.min) ? range.min : 1;
    } else if (asymmetric) {
      const Affine fitted = fit_affine({range.min, range.max}, kBytes, Fit::WhileRunning);
      const auto scale = static_cast<float>(fitted.scale);
      const auto zero = static_cast<std::int32_t>(fitted.zero_point);
      round_floats(in, length, 1, 1 / scale, static_cast<float>(zero),
                   {steps, 2, -zero, -128 - zero, 127 - zero});
      scales[row] = scale;
    } else {
      const float largest = std::max(-range.min, range.max);
      round_floats(in, length, 1, 127 / largest, 0, {steps, 2, 0, -127, 127});
      scales[row] = static_cast<float>(fit_affine({0, largest}, kBytes, Fit::Symmetric).scale);
    }
  }
}

std::vector<float> hybrid_bias(const Node& node, std::size_t position, std::int64_t count) {
  const float* bias = kernels::optional_floats(node, position, count, "the bias");
  return bias == nullptr ? std::vector<float>(count) : std::vector<float>(bias, bias + count);
}

std::vector<std::int64_t> integer_bias(const Node& node, std::size_t position, std::int64_t count) {
  if (!node.has_input(position)) return std::vector<std::int64_t>(count);
  const Array& bias = node.input(position);
  require(bias.type() == Type::Int32 || bias.type() == Type::Int64,
          "the bias is {}, where int32 or int64 is needed", type_name(bias.type()));
  require(bias.size() == count, "the bias has {} values for {} channels", bias.size(), count);
  // Sums have 48 bits at most, and must not overflow when the bias is added.
  constexpr std::int64_t kLimit = std::int64_t{1} << 47;
  std::vector<std::int64_t> values = bias.integers();
  for (std::int64_t& value : values) value = std::clamp(value, -kLimit, kLimit);
  return values;
}

}  // namespace litelens::quantized
