#pragma once

#include "core/kernels/registry.h"

namespace litelens::quantized {

// For a node whose input at this position is int8, uint8 or int16.
KernelEntry for_integers(KernelFactory make, std::size_t position = 0);

// For a node with integer weights, whose input at this position may also be float32.
KernelEntry for_layer(KernelFactory make, std::size_t position = 0);

void add_convolution(Registry& registry);
void add_depthwise(Registry& registry);
void add_transposed_convolution(Registry& registry);
void add_fully_connected(Registry& registry);
void add_batch_matmul(Registry& registry);
void add_unary(Registry& registry);
void add_binary(Registry& registry);
void add_conversions(Registry& registry);
void add_softmax(Registry& registry);
void add_pooling(Registry& registry);
void add_reductions(Registry& registry);
void add_resize(Registry& registry);
void add_recurrent(Registry& registry);

std::unique_ptr<Kernel> make_integer_lstm(Node& node);
std::unique_ptr<Kernel> make_basic_lstm(Node& node);
std::unique_ptr<Kernel> make_integer_svdf(Node& node);

// The float kernel of the node's operator, on the arrays as they are.
std::unique_ptr<Kernel> make_plain(Node& node);

// The float kernel, on dequantized inputs and with its outputs quantized again.
std::unique_ptr<Kernel> make_in_float(Node& node);

}  // namespace litelens::quantized
