#pragma once

#include <array>

#include "core/kernels/convolution/convolution.h"
#include "core/kernels/product/product.h"

namespace litelens {

// A 3×3 convolution in 16 multiplications for 2×2 outputs instead of 36: Winograd's F(2×2, 3×3).
// Larger tiles would save more, but mix pixels from outside an output's window into its rounding.
class WinogradConvolution {
 public:
  static bool suits(const ConvolutionFilter& filter, const Window2d& window);

  explicit WinogradConvolution(const ConvolutionFilter& filter);

  // False, with the output in any state, if a sum was not finite: the method subtracts its terms,
  // so it would turn an infinity into NaN.
  bool run(const ConvolutionImage& image) const;

 private:
  std::array<std::array<PackedWeights, 4>, 4> weights_;
  std::vector<float> bias_;
};

}  // namespace litelens
