#include "core/kernels/neural/dense_layer.h"

#include "core/kernels/math/vector_math.h"

namespace litelens {

bool DenseLayer::run_packed(const Weights& weights, Clamp clamp, std::int64_t rows,
                            const float* input, std::span<float> out) {
  const auto pack = [&](auto& layer) {
    if (layer) return;
    layer.emplace(weights.inputs, weights.outputs, weights.values, weights.inputs_first,
                  weights.bias);
  };
  if (rows >= 4 && simd::PackedLayer::suits_this_cpu()) {
    pack(wide_);
    return wide_->run(rows, input, clamp.min, clamp.max, out.data());
  }
  pack(packed_);
  packed_->run(rows, input, out.data());
  return simd::clamp_if_finite(out, clamp.min, clamp.max);
}

void DenseLayer::run(const Weights& weights, Clamp clamp, std::int64_t rows, const float* input,
                     float* output) {
  const std::int64_t outputs = weights.outputs;
  const std::span out(output, static_cast<std::size_t>(rows * outputs));
  if (out.empty()) return;
  // With few rows, reading the weights is the whole cost: unpacked, all threads share one copy.
  if (weights.constant && weights.inputs > 0 && (rows >= 4 || weights.inputs_first)) {
    if (run_packed(weights, clamp, rows, input, out)) return;
  }
  simd::matmul(input, weights.values, !weights.inputs_first, rows, weights.inputs, outputs, output);
  if (weights.bias == nullptr) {
    return simd::clamp(out, clamp.min, clamp.max, output);
  }
  for (float* row = output; row != output + rows * outputs; row += outputs) {
    simd::binary(simd::Binary::Add, row, 1, weights.bias, 1, outputs, clamp.min, clamp.max, row);
  }
}

}  // namespace litelens
