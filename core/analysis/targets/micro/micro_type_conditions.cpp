#include <algorithm>
#include <cmath>

#include "core/analysis/targets/micro/micro_conditions.h"
#include "core/analysis/targets/micro/result_shape.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens::micro {
namespace {

bool is_among(Type type, const Types& types) {
  return std::ranges::find(types, type) != types.end();
}

// "float32, int8 or int16"
std::string either_type_text(const Types& types) {
  std::string text;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (i > 0) text += i + 1 == types.size() ? " or " : ", ";
    text += type_name(types[i]);
  }
  return text;
}

// The kernels see only the first of several, and 0 where there is none.
double first_scale(const Tensor& tensor) {
  return tensor.quantization->scales.empty() ? 0 : tensor.quantization->scales[0];
}

std::int64_t first_zero_point(const Tensor& tensor) {
  return tensor.quantization->zero_points.empty() ? 0 : tensor.quantization->zero_points[0];
}

std::string scale_and_zero_text(const Tensor& tensor) {
  return fmt::format("scale {:.6g} and zero point {}", first_scale(tensor),
                     first_zero_point(tensor));
}

bool is_small_integer(Type type) { return is_integer(type) && type_bits(type) <= 16; }

}  // namespace

Condition type_among(int position, Types types) {
  return [=, types = std::move(types)](const Operands& node) -> std::string {
    const Type type = operand_at(node, position).type;
    if (type == Type::Unknown || is_among(type, types)) return {};
    return fmt::format("has {} as {}, but takes only {}", type_name(type),
                       operand_text(node, position), either_type_text(types));
  };
}

Condition types_alike(int position, int other) {
  return [=](const Operands& node) -> std::string {
    const Type one = operand_at(node, position).type;
    const Type two = operand_at(node, other).type;
    if (one == two || one == Type::Unknown || two == Type::Unknown) return {};
    return fmt::format("has {} as {} but {} as {}, and they must be alike", type_name(one),
                       operand_text(node, position), type_name(two), operand_text(node, other));
  };
}

std::string all_types_alike(const Operands& node) {
  for (int position = 0; position < node.inputs(); ++position) {
    if (node.input(position).type != node.output().type)
      return types_alike(position, kResult)(node);
  }
  return {};
}

Condition weights_fit(int input, Types for_int8) {
  return [=, for_int8 = std::move(for_int8)](const Operands& node) -> std::string {
    const Type type = node.input(input).type;
    const Type weights = node.input(1).type;
    const bool fits = type == Type::Int8 ? is_among(weights, for_int8)
                                         : weights == (type == Type::Int16 ? Type::Int8 : type);
    if (fits) return {};
    return fmt::format("has {} input and {} weights, a pair for which there is no kernel",
                       type_name(type), type_name(weights));
  };
}

std::string quantize_pair(const Operands& node) {
  using enum Type;
  const Type from = node.input(0).type;
  Types to{Int8};
  if (from != UInt8) to.push_back(Int16);
  if (from == Int8 || from == Int16) to.push_back(Int32);
  if (from == Int8) to.push_back(UInt8);
  if (is_among(node.output().type, to)) return {};
  return fmt::format("turns {} into {}, but can turn it only into {}", type_name(from),
                     type_name(node.output().type), either_type_text(to));
}

std::string quantized_int32(const Operands& node) {
  const bool refused = node.output().type == Type::Int32 &&
                       (node.input(0).is_quantized() || node.input(1).is_quantized());
  return refused ? "takes int32 only without a scale" : "";
}

Condition needs_scale(std::vector<int> positions) {
  return [positions = std::move(positions)](const Operands& node) -> std::string {
    for (const int position : positions) {
      const Tensor& tensor = operand_at(node, position);
      if (!is_small_integer(tensor.type) || !tensor.quantization->scales.empty()) continue;
      return fmt::format("takes {} only with a scale, and {} has none", type_name(tensor.type),
                         operand_text(node, position));
    }
    return {};
  };
}

std::string int16_zero_points(const Operands& node) {
  if (node.input(0).type != Type::Int16) return {};
  for (const auto& port : node.ports()) {
    if (port.tensor->type != Type::Int16 || first_zero_point(*port.tensor) == 0) continue;
    return fmt::format("has the zero point {} on {}, but int16 needs 0",
                       first_zero_point(*port.tensor), Operands::port_text(port));
  }
  return {};
}

// Without positions, every input.
Condition quantized_like_result(Types types, std::vector<int> positions, double tolerance) {
  return [=, types = std::move(types),
          positions = std::move(positions)](const Operands& node) -> std::string {
    const Tensor& result = node.output();
    if (!is_among(result.type, types)) return {};
    for (const auto& port : node.ports()) {
      const bool counts =
          port.is_input && (positions.empty() || std::ranges::count(positions, port.position) > 0);
      if (!counts || (std::abs(first_scale(*port.tensor) - first_scale(result)) <= tolerance &&
                      first_zero_point(*port.tensor) == first_zero_point(result))) {
        continue;
      }
      return fmt::format("does not rescale, but has {} on {} and {} on its output",
                         scale_and_zero_text(*port.tensor), Operands::port_text(port),
                         scale_and_zero_text(result));
    }
    return {};
  };
}

// The tolerance is a share of the scale.
Condition fixed_result(Type input, Type result, double scale, std::int64_t zero_point,
                       double tolerance) {
  return [=](const Operands& node) -> std::string {
    const Tensor& output = node.output();
    if (node.input(0).type != input || output.type != result ||
        (std::abs(first_scale(output) - scale) <= tolerance * scale &&
         first_zero_point(output) == zero_point)) {
      return {};
    }
    return fmt::format("has {} on its output, but always gives scale 1/{} and zero point {}",
                       scale_and_zero_text(output), 1 / scale, zero_point);
  };
}

std::string logistic_zero_point(const Operands& node) {
  const std::int64_t zero_point = first_zero_point(node.output());
  if (node.output().type != Type::Int8 || zero_point == -128) return {};
  return fmt::format("has the zero point {} on its output, but needs -128", zero_point);
}

std::string int16_curve_scales(const Operands& node) {
  constexpr double kSteps = 3 * 4096;
  const double scale = first_scale(node.input(0));
  if (node.input(0).type != Type::Int16 || scale * kSteps < 32768) return {};
  return fmt::format("has the input scale {:.6g}, and an assertion fails above {:.3g}", scale,
                     32768 / kSteps);
}

std::string pads_with_raw_zeros(const Operands& node) {
  const std::int64_t zero_point = first_zero_point(node.output());
  const auto paddings = constant_integers(node, 2);
  const bool pads = paddings.empty() || std::ranges::count(paddings, 0) < std::ssize(paddings);
  if (zero_point == 0 || !pads) return {};
  return fmt::format("does not pad with its zero point, {}", zero_point);
}

std::string hard_swish_scales(const Operands& node) {
  const double ratio = first_scale(node.input(0)) / first_scale(node.output());
  if (node.input(0).type != Type::Int8 || ratio < 128) return {};
  return fmt::format("has an input scale {:.4g} times its output's, and takes less than 128",
                     ratio);
}

std::string dense_scales(const Operands& node) {
  const Tensor& weights = node.input(1);
  if (!is_small_integer(weights.type)) return {};
  if (first_zero_point(weights) != 0) {
    return fmt::format("has weights with the zero point {}, but needs 0",
                       first_zero_point(weights));
  }
  if (weights.quantization->scales.size() > 1) {
    return weights.type == Type::Int4 ? "takes int4 weights only with one scale" : "";
  }
  const double product = first_scale(node.input(0)) * first_scale(weights);
  if (node.op().input(2) == kNone ||
      std::abs(product - first_scale(node.input(2))) <= 0.02 * first_scale(node.output())) {
    return {};
  }
  return fmt::format("has the bias scale {:.6g}, but needs input scale × weight scale, {:.6g}",
                     first_scale(node.input(2)), product);
}

std::string embedding_zero_point(const Operands& node) {
  const std::int64_t zero_point = first_zero_point(node.input(1));
  if (node.output().type != Type::Float32 || zero_point == 0) return {};
  return fmt::format("has a table with the zero point {}, but needs 0", zero_point);
}

Condition one_scale(int position) {
  return [=](const Operands& node) -> std::string {
    const Quantization& quantization = operand_at(node, position).quantization;
    const auto varies = [](const auto& values) {
      return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    };
    if (quantization.scales_tensor != kNone) {
      return fmt::format("does not read the scales of the blocks of {}",
                         operand_text(node, position));
    }
    const bool is_refused = position == kResult && quantization.scales.size() > 1;
    if (!is_refused && !varies(quantization.scales) && !varies(quantization.zero_points)) return {};
    return fmt::format("takes one scale for all channels, but {} has {}",
                       operand_text(node, position), with_commas(quantization.scales.size()));
  };
}

Condition bias_fits(int input, int bias, Types for_int16) {
  return [=, for_int16 = std::move(for_int16)](const Operands& node) {
    const Type type = node.input(input).type;
    return type_among(bias, type == Type::Int16
                                ? for_int16
                                : Types{type == Type::Int8 ? Type::Int32 : Type::Float32})(node);
  };
}

}  // namespace litelens::micro
