#pragma once

#include "core/kernels/math/clamp.h"
#include "core/kernels/window.h"

namespace litelens {

// A float filter, where the model keeps it.
struct ConvolutionFilter {
  const float* values = nullptr;  // outputs×H×W×inputs_per_group, or H×W×outputs if `depthwise`.
  const float* bias = nullptr;
  std::int64_t height = 1;
  std::int64_t width = 1;
  std::int64_t groups = 1;
  std::int64_t inputs_per_group = 0;
  std::int64_t outputs_per_group = 0;
  bool depthwise = false;

  std::int64_t taps() const { return height * width; }
  std::int64_t inputs() const { return groups * inputs_per_group; }
  std::int64_t outputs() const { return groups * outputs_per_group; }
};

// One NHWC image and its result. Both are padded as Arrays are, and the result is not empty.
struct ConvolutionImage {
  Window2d window;
  const float* input = nullptr;
  float* output = nullptr;
  Clamp clamp;
  Array scratch{Type::Float32};  // Copy it to draw on its pool.
};

}  // namespace litelens
