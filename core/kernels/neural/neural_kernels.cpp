#include "core/kernels/neural/neural_kernels.h"

namespace litelens {

const float* float_bias(const Node& node, std::size_t position, std::int64_t channels) {
  if (!node.has_input(position)) return nullptr;
  const Array& bias = node.input(position);
  require(bias.size() == channels, "its bias has {} values for {} channels", bias.size(), channels);
  return bias.values<float>().data();
}

void add_neural_kernels(Registry& registry) {
  add_convolution_kernels(registry);
  add_transpose_convolution_kernel(registry);
  add_product_kernels(registry);
  add_pooling_kernels(registry);
  add_softmax_kernels(registry);
}

}  // namespace litelens
