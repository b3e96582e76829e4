#pragma once

#include "core/kernels/registry.h"

namespace litelens {

void add_convolution_kernels(Registry& registry);
void add_transpose_convolution_kernel(Registry& registry);
void add_product_kernels(Registry& registry);
void add_pooling_kernels(Registry& registry);
void add_softmax_kernels(Registry& registry);

// The optional bias input; null if it is left out. Fails unless it has one value per channel.
const float* float_bias(const Node& node, std::size_t position, std::int64_t channels);

}  // namespace litelens
