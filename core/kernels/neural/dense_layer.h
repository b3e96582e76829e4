#pragma once

#include <optional>

#include "core/kernels/activation.h"
#include "core/kernels/math/packed_layer.h"
#include "core/kernels/xnnpack/operators.h"

namespace litelens {

// output = clamp(input × weights + bias), by whichever way is faster for the sizes.
class DenseLayer {
 public:
  struct Weights {
    const float* values = nullptr;
    std::int64_t inputs = 0;
    std::int64_t outputs = 0;
    bool inputs_first = false;  // inputs×outputs rather than outputs×inputs.
    const float* bias = nullptr;
    bool constant = false;  // Values and bias are the same on every run.
  };

  void run(const Weights& weights, Clamp clamp, std::int64_t rows, const float* input,
           float* output);

 private:
  // False if a sum was NaN or infinite.
  bool run_packed(const Weights& weights, Clamp clamp, std::int64_t rows, const float* input,
                  std::span<float> out);

  std::optional<simd::PackedLayer> wide_;
  std::optional<xnnpack::FullyConnected> packed_;
};

}  // namespace litelens
