#include "core/model/requantization.h"

#include <cmath>
#include <limits>

#include "core/model/operator_table.h"

namespace litelens {

Multiplier to_multiplier(double real) {
  constexpr std::int32_t kLargest = std::numeric_limits<std::int32_t>::max();
  if (real == 0 || std::isnan(real)) return {};
  if (std::abs(real) >= 0x1p30 - 1) return {real > 0 ? kLargest : -kLargest, 30};
  int shift = 0;
  std::int64_t value = std::llround(std::frexp(real, &shift) * 0x1p31);
  if (value > kLargest) {
    value /= 2;
    ++shift;
  }
  return shift < -31 ? Multiplier{} : Multiplier{static_cast<std::int32_t>(value), shift};
}

double sum_scale(const Operator& op, Type input_type, bool has_one_weight_scale, float input_scale,
                 float weight_scale) {
  // Kernels with one multiplier for all channels round the product to float32 first.
  const bool in_float32 =
      has_one_weight_scale && (input_type == Type::UInt8 || has_trait(op, Trait::MatrixProduct));
  return in_float32 ? input_scale * weight_scale : double{input_scale} * weight_scale;
}

std::vector<Requantization> requantization_of(const Subgraph& graph, const Operator& op) {
  const auto ports = layer_ports(graph, op);
  if (!ports) return {};
  const Tensor& input = graph.tensors[op.inputs[ports->input]];
  const Tensor& output = graph.tensors[op.outputs[0]];
  if (!has_one_scale(input) || !has_one_scale(output)) return {};
  const auto& weight_scales = graph.tensors[op.inputs[ports->weights]].quantization->scales;
  std::vector<Requantization> channels;
  channels.reserve(weight_scales.size());
  for (const float weight_scale : weight_scales) {
    const double scale = sum_scale(op, input.type, weight_scales.size() == 1,
                                   input.quantization->scales[0], weight_scale) /
                         output.quantization->scales[0];
    const bool is_valid = std::isfinite(scale) && scale > 0;
    channels.push_back({scale, is_valid ? to_multiplier(scale) : Multiplier{}});
  }
  return channels;
}

}  // namespace litelens
