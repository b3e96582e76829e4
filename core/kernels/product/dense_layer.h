#pragma once

#include "core/kernels/kernel.h"
#include "core/kernels/product/product.h"

namespace litelens {

// One side of a dense layer's work for one sample: `rows` inputs and as many outputs, both dense.
struct DenseRows {
  const float* input = nullptr;
  float* output = nullptr;
  std::size_t rows = 0;
};

// With fewer rows, reading the weights is the whole cost, so they are read where they are.
inline constexpr std::size_t kFewestRowsToPack = 4;

// output = clamp(input × weights + bias), by whichever way is faster for the sizes. Outputs are
// padded as Arrays are.
class DenseLayer {
 public:
  // For weights that may differ from call to call.
  void run(const WeightMatrix& weights, Clamp clamp, std::span<const DenseRows> samples);
  void run(const WeightMatrix& weights, Clamp clamp, const DenseRows& sample) {
    run(weights, clamp, {&sample, 1});
  }

  // For the node's own weights. If they are `constant`, they are packed once for all executors.
  void run(const Node& node, bool constant, const WeightMatrix& weights, Clamp clamp,
           std::span<const DenseRows> samples);

 private:
  PackedWeights changing_;
  std::shared_ptr<const PackedWeights> constant_;
};

}  // namespace litelens
