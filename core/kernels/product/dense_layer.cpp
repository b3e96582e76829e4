#include "core/kernels/product/dense_layer.h"

#include "core/kernels/math/vector_math.h"
#include "core/kernels/product/tiles.h"

namespace litelens {
namespace {

// Each sample takes the way that it would take alone, so its company never changes its results.
template <typename Pack>
void run_dense(const WeightMatrix& weights, Clamp clamp, std::span<const DenseRows> samples,
               const Pack& packed) {
  if (weights.outputs == 0) return;
  std::vector<const float*> inputs;
  std::vector<float*> outputs;
  for (const auto& [input, output, rows] : samples) {
    if (rows >= kFewestRowsToPack || weights.inputs_first) {
      multiply(strided_rows(input, rows, weights.inputs), packed(),
               {output, weights.outputs, clamp});
      continue;
    }
    for (std::size_t row = 0; row < rows; ++row) {
      inputs.push_back(input + row * weights.inputs);
      outputs.push_back(output + row * weights.outputs);
    }
  }
  simd::multiply_in_place(inputs, weights.values, weights.inputs, weights.outputs, outputs.data());
  for (float* row : outputs) {
    if (weights.bias != nullptr) simd::accumulate({weights.bias, weights.outputs}, row);
    simd::clamp({row, weights.outputs}, clamp.min, clamp.max, row);
  }
}

}  // namespace

void DenseLayer::run(const WeightMatrix& weights, Clamp clamp, std::span<const DenseRows> samples) {
  run_dense(weights, clamp, samples, [&]() -> const PackedWeights& {
    changing_.pack(weights);
    return changing_;
  });
}

void DenseLayer::run(const Node& node, bool constant, const WeightMatrix& weights, Clamp clamp,
                     std::span<const DenseRows> samples) {
  if (!constant) return run(weights, clamp, samples);
  run_dense(weights, clamp, samples, [&]() -> const PackedWeights& {
    if (!constant_) constant_ = node.prepared<PackedWeights>(true, weights);
    return *constant_;
  });
}

}  // namespace litelens
