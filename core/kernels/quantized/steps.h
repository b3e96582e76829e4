#pragma once

#include <vector>

#include "core/kernels/activation.h"
#include "core/kernels/quantized/integer_math.h"
#include "core/kernels/support/operands.h"
#include "core/model/affine.h"

// Between a node's arrays and the integer loops.
namespace litelens::quantized {

using kernels::require_rank;
using kernels::require_same_type;

// These fail unless there is one scale, finite and not negative, and a zero point that the type can
// hold. `role` names the tensor in the message. An output's scale is divided by, so it cannot be 0.
KernelAffine checked_affine(const Quantization& quantization, Type type, std::string_view role);
KernelAffine input_affine(const Array& array, std::string_view role = "input");
KernelAffine output_affine(const Array& array, std::string_view role = "output");

// Fails unless the type is int8, uint8 or int16.
void require_step_type(const Array& array, std::string_view role);

// The output's zero point and the limits of its type, narrowed by the clamp; no memory yet.
Destination output_limits(const Array& output, Clamp clamp = clamp_of(Activation::None));

// As output_limits, for results that are stored values already and need no scale.
Destination stored_limits(const Array& output, Activation activation = Activation::None);

// Allocates the output, and points the limits at it.
Destination allocate_output(Array& output, const Shape& shape, Destination limits);

// Stored values less the zero point; valid while the source array is.
struct Steps {
  const std::int16_t* data = nullptr;
  Array memory;
  std::vector<float> scales;  // Only for rows quantized at run time: one each.
};
Steps steps_of(const Array& array, std::int32_t zero_point);

// Uninitialized, with slack.
std::int16_t* allocate_steps(Steps& steps, const Array& pool_of, std::int64_t count);

// Quantizes each row of floats to 8 bits on its own scale, as a dynamic-range model does. A row
// that is not finite gets the scale NaN.
void quantize_rows(const float* in, std::int64_t rows, std::int64_t length, bool asymmetric,
                   std::int16_t* out, std::vector<float>& scales);

// An optional bias: zeros if it is left out.
std::vector<float> hybrid_bias(const Node& node, std::size_t position, std::int64_t count);
std::vector<std::int64_t> integer_bias(const Node& node, std::size_t position, std::int64_t count);

}  // namespace litelens::quantized
