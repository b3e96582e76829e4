#pragma once

#include "core/kernels/convolution/convolution.h"

namespace litelens {

// A convolution in which each output channel reads one input channel.
class DepthwiseConvolution {
 public:
  explicit DepthwiseConvolution(const ConvolutionFilter& filter);
  void run(const ConvolutionImage& image) const;

 private:
  std::int64_t channels_;
  std::int64_t multiplier_;
  Array packed_{Type::Float32};  // For each vector of channels: its bias, then its taps.
};

}  // namespace litelens
