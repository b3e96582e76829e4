#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/shape.h"

namespace litelens {

// "172,800 values × 4 bytes = 691,200 bytes"
std::string buffer_size_text(Type type, const Shape& shape);

// The likely reasons why a buffer of `bytes` does not fit, likeliest first and each a sentence with
// its fix: element type, channel count, batch, image size. Empty if it fits. `shape` may hold -1.
std::vector<std::string> explain_buffer_size(Type type, const Shape& shape, std::uint64_t bytes);

}  // namespace litelens
