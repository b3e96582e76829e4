#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/type.h"

namespace litelens {

using Shape = std::vector<std::int64_t>;

// Nothing if a dimension is negative or the product is past limits::kTensorValues.
std::optional<std::int64_t> element_count(const Shape& shape);

// The dense stored size, with 2- and 4-bit values packed. Nothing for types without a fixed size.
std::optional<std::uint64_t> byte_size(Type type, const Shape& shape);

// "1×112×112×16", with "?" for an unknown dimension; "scalar" for rank 0.
std::string shape_text(const Shape& shape);

}  // namespace litelens
