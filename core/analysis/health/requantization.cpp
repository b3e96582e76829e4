#include "core/analysis/health/requantization.h"

#include <cmath>

#include "core/analysis/health/health_check.h"

namespace litelens {
namespace {

// As the runtime does it: a fraction in [0.5, 1) with 31 bits, and zero for what is too small.
Requantization as_multiplier_and_shift(double scale) {
  if (!std::isfinite(scale) || scale <= 0) return {scale, 0, 0};
  int shift = 0;
  std::int64_t multiplier = std::llround(std::ldexp(std::frexp(scale, &shift), 31));
  if (multiplier == std::int64_t{1} << 31) {
    multiplier /= 2;
    ++shift;
  }
  if (shift < -31) return {scale, 0, 0};
  return {scale, static_cast<std::int32_t>(multiplier), shift};
}

}  // namespace

std::vector<Requantization> requantization_of(const Subgraph& graph, const Operator& op) {
  const auto ports = layer_ports(graph, op);
  if (!ports) return {};
  const Tensor& input = graph.tensors[op.inputs[ports->input]];
  const Tensor& output = graph.tensors[op.outputs[0]];
  if (!has_one_scale(input) || !has_one_scale(output)) return {};
  const float input_scale = input.quantization.scales[0];
  const auto& weight_scales = graph.tensors[op.inputs[ports->weights]].quantization.scales;

  // These kernels multiply the two scales in float32, which changes the multiplier's last bits.
  const bool in_float32 =
      weight_scales.size() == 1 &&
      (input.type == Type::UInt8 || op.code == Op::FULLY_CONNECTED || op.code == Op::BATCH_MATMUL);
  std::vector<Requantization> channels;
  channels.reserve(weight_scales.size());
  for (const float weight_scale : weight_scales) {
    const double product = in_float32 ? static_cast<double>(input_scale * weight_scale)
                                      : static_cast<double>(input_scale) * weight_scale;
    channels.push_back(as_multiplier_and_shift(product / output.quantization.scales[0]));
  }
  return channels;
}

}  // namespace litelens
