#pragma once

#include "core/kernels/convolution/convolution.h"
#include "core/kernels/product/product.h"

namespace litelens {

// Any convolution, as a matrix product for each group whose rows are the input's patches. Patches
// are not copied: the product is told where each tap lies.
class DirectConvolution {
 public:
  explicit DirectConvolution(const ConvolutionFilter& filter);
  void run(const ConvolutionImage& image) const;

 private:
  void run_first_layer(const ConvolutionImage& image) const;

  std::vector<PackedWeights> groups_;
  std::int64_t inputs_per_group_;
};

}  // namespace litelens
