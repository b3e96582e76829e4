#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/dataset/input_spec.h"

namespace litelens {

// One input's value for one run. 2- and 4-bit values take a byte each, as they do while running.
struct Sample {
  Type type = Type::Float32;
  Shape shape;
  std::vector<std::byte> bytes;
  std::vector<std::string> strings;  // In place of `bytes` for a string input.
};

// Bytes per value in Sample::bytes; 0 for a type without a fixed size.
std::size_t sample_value_bytes(Type type);

// int8 or uint8 for a 2- or 4-bit type; otherwise the type itself.
Type widened_type(Type type);

// Dequantized where the input is quantized.
std::vector<double> real_values(const Sample& sample, const InputSpec& input);

// Fills `out` with real values in the input's type: quantized, rounded and clamped as it needs.
void store_real_values(std::span<const double> values, const Shape& shape, const InputSpec& input,
                       Sample& out);

// The same real values for an input of another type or scale, such as a quantized twin's.
Sample convert_sample(const Sample& sample, const InputSpec& from, const InputSpec& to);

}  // namespace litelens
