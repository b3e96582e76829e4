#pragma once

#include <vector>

#include "core/kernels/kernel.h"

namespace litelens::quantized {

// How to read an array of weights as steps.
struct Weights {
  const std::byte* data = nullptr;
  Type type = Type::Int8;  // Int8, UInt8 or Int16; narrower values come widened.
  std::int32_t zero_point = 0;

  std::int32_t operator[](std::int64_t index) const {
    if (type == Type::Int16) return reinterpret_cast<const std::int16_t*>(data)[index];
    const auto byte = static_cast<std::uint8_t>(data[index]);
    return (type == Type::Int8 ? static_cast<std::int8_t>(byte) : byte) - zero_point;
  }
};

// Beside integer activations. Only per-tensor weights have a zero point.
Weights integer_weights(const Array& array);

// Beside float activations, where the runtime takes weights as symmetric. Old converters stored
// such int8 weights under the type uint8.
Weights hybrid_weights(const Array& array);

// One scale for each position along the axis, repeated if the weights have only one.
std::vector<float> channel_scales(const Array& weights, int axis);

// Whether the scales lie in another tensor, to be read through TensorValues.
bool has_scale_tensor(const Array& array);

// Fails if the weights have another rank, or no values.
void require_weights(const Array& weights, int rank);

}  // namespace litelens::quantized
