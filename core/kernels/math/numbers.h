#pragma once

#include <span>
#include <vector>

#include "core/kernels/array.h"

// The rarer types compute through double or int64, which spares one kernel per type.
namespace litelens {

// Any float, integer or bool array.
std::vector<double> to_reals(const Array& array);

// Allocate `out` and convert to its type as a C cast does on x86-64: reals are truncated, integers
// wrap, and anything but 0 is true.
void store_reals(std::span<const double> values, const Shape& shape, Array& out);
void store_cast_integers(std::span<const std::int64_t> values, const Shape& shape, Array& out);

}  // namespace litelens
