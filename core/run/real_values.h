#pragma once

#include <span>
#include <vector>

#include "core/kernels/array.h"

namespace litelens {

// Float, integer or bool.
bool holds_numbers(Type type);

// An array of numbers, dequantized. Reuses the memory of `out`.
void read_real_values(const Array& array, std::vector<float>& out);

// Gives the array new memory with these values, rounded and clamped as its type demands. Returns
// false, and leaves it alone, unless it is float or has one scale. The sizes agree.
bool replace_real_values(std::span<const float> values, Array& array);

}  // namespace litelens
