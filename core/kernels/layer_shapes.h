#pragma once

#include "core/kernels/kernel.h"

// The shapes of the layers' results, for their float and integer kernels alike. Each fails unless
// the input, the weights, the bias and the options fit one another, and reads no weights.
namespace litelens::kernels {

Shape convolution_shape(const Node& node);  // Depthwise too.
Shape transposed_convolution_shape(const Node& node);
Shape fully_connected_shape(const Node& node);
Shape batch_matmul_shape(const Node& node);

}  // namespace litelens::kernels
