#include "core/kernels/quantized/hybrid_matrix.h"

#include "core/kernels/quantized/packed_matrix.h"
#include "core/kernels/quantized/steps.h"

namespace litelens {

struct HybridMatrix::Packed {
  quantized::PackedMatrix matrix;
  std::vector<float> scales;
  bool asymmetric;
  quantized::Sums sums{false};
  std::vector<std::int16_t> steps;
  std::vector<float> row_scales;
};

HybridMatrix::HybridMatrix(const Node& node, std::size_t position) {
  const Array& weights = node.input(position);
  quantized::require_weights(weights, 2);
  packed_ = std::make_unique<Packed>(
      Packed{{quantized::hybrid_weights(weights), {weights.dim(0), weights.dim(1)}},
             quantized::channel_scales(weights, 0),
             node.option("asymmetric_quantize_inputs").flag()});
}

HybridMatrix::HybridMatrix(HybridMatrix&&) noexcept = default;
HybridMatrix::~HybridMatrix() = default;

void HybridMatrix::multiply_add(const float* in, std::int64_t rows, float* out) {
  auto& [matrix, scales, asymmetric, sums, steps, row_scales] = *packed_;
  const std::int64_t units = matrix.units();
  const std::int64_t depth = matrix.depth();
  const std::int64_t block = std::min(rows, quantized::rows_per_block(units));
  steps.resize(block * depth + quantized::kSlack);
  for (std::int64_t first = 0; first < rows; first += block) {
    const std::int64_t count = std::min(block, rows - first);
    quantized::quantize_rows(in + first * depth, count, depth, asymmetric, steps.data(),
                             row_scales);
    sums.resize(count * units);
    sums.multiply(matrix, {steps.data(), depth, count, nullptr, units});
    for (std::int64_t row = 0; row < count; ++row, out += units) {
      quantized::sums_to_floats(sums.narrow() + row * units, units, row_scales[row], scales.data(),
                                out, quantized::kAnyFloat, out);
    }
  }
}

std::vector<float> hybrid_values(const Node& node, std::size_t position) {
  const Array& array = node.input(position);
  const quantized::Weights steps = quantized::hybrid_weights(array);
  const float scale = quantized::input_affine(array, "weight tensor").scale;
  std::vector<float> values(array.size());
  for (std::int64_t i = 0; i < array.size(); ++i) values[i] = static_cast<float>(steps[i]) * scale;
  return values;
}

}  // namespace litelens
