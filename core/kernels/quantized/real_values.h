#pragma once

#include "core/kernels/kernel.h"

// Whole arrays, from stored values to real ones and back.
namespace litelens::quantized {

bool is_quantized(const Array& array);

// Real values of the node's input, from value `start` on.
void read_real(const Node& node, std::size_t position, std::int64_t start, std::span<float> out);

// The node's input as float32.
Array dequantize(const Node& node, std::size_t position);

// Allocates `output` in the shape of `floats`, and fills it by its own scale or scales.
void quantize(const Array& floats, Array& output);

}  // namespace litelens::quantized
