#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/tensor.h"

namespace litelens {

// "172,800 values × 4 bytes = 691,200 bytes"
std::string buffer_size_text(Type type, const Shape& shape);

// For a sparse constant: "25% density: 4 of 16 values, in 16 bytes of the 64 that dense ones take".
std::string sparsity_text(const Tensor& tensor);

// A dimension is dynamic, or the tensor is a result for which the file records no shape at all.
bool port_size_is_placeholder(const Tensor& tensor);

// The likely reasons why a buffer of `bytes` does not fit, likeliest first and each a sentence with
// its fix: element type, channel count, batch, image size. Empty if it fits. `shape` may hold -1.
std::vector<std::string> explain_buffer_size(Type type, const Shape& shape, std::uint64_t bytes);

// False if all that explain_buffer_size() can say is by how many bytes the buffer is off.
bool is_buffer_size_explained(Type type, const Shape& shape, std::uint64_t bytes);

}  // namespace litelens
