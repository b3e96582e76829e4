#pragma once

#include <memory>
#include <vector>

#include "core/kernels/kernel.h"

namespace litelens {

// Integer weights [units, depth] that multiply float rows the way a dynamic-range model does: each
// row is first quantized to 8 bits, on a scale of its own.
class HybridMatrix {
 public:
  // Packs the node's input at `position`, and reads its asymmetric_quantize_inputs option.
  HybridMatrix(const Node& node, std::size_t position);
  HybridMatrix(HybridMatrix&&) noexcept;
  ~HybridMatrix();

  // out[rows][units] += in[rows][depth] × the transpose of the weights.
  void multiply_add(const float* in, std::int64_t rows, float* out);

 private:
  struct Packed;
  std::unique_ptr<Packed> packed_;
};

// The real values of weights that such a model uses as floats: peepholes and SVDF's time weights.
std::vector<float> hybrid_values(const Node& node, std::size_t position);

}  // namespace litelens
