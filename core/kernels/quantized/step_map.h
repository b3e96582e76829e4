#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/kernels/kernel.h"

namespace litelens::quantized {

// From a stored value to a stored value, which is then clamped to the output's type.
using StepFunction = std::function<std::int64_t(std::int32_t)>;

// Applies such a function to whole arrays, through a table as soon as that has paid for itself.
class StepMap {
 public:
  explicit StepMap(StepFunction function) : function_(std::move(function)) {}

  // Allocates the output. Both are int8, uint8, int16 or int32, and keep their types between calls.
  void apply(const Array& input, Array& output);

 private:
  template <typename In, typename Out>
  void map(std::span<const In> in, std::span<Out> out);

  StepFunction function_;
  std::vector<std::int32_t> table_;
  std::size_t values_seen_ = 0;
};

// A kernel from input 0 to output 0.
KernelFactory mapping_steps(std::function<StepFunction(const Node&)> make_function);

// The runtime's stand-in for a smooth function of an int16: 512 straight pieces.
class Polyline {
 public:
  // The input's scale and zero point, and the scale of an output whose zero point is 0.
  template <typename Real>
  Polyline(Real scale, std::int32_t zero_point, Real output_scale,
           const std::function<Real(Real)>& function);

  std::int16_t operator()(std::int16_t value) const {
    const int piece = 256 + (value >> 7);
    const auto rise = static_cast<std::int16_t>(corners_[piece + 1] - corners_[piece]);
    return static_cast<std::int16_t>(corners_[piece] + ((rise * (value & 127) + 64) >> 7));
  }

 private:
  std::array<std::int16_t, 513> corners_{};
};

}  // namespace litelens::quantized
