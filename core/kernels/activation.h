#pragma once

#include <span>

#include "core/kernels/kernel.h"
#include "core/kernels/math/clamp.h"

namespace litelens {

// Numbered as in the file format.
enum class Activation { None, Relu, ReluN1To1, Relu6, Tanh, SignBit };

Activation fused_activation(const Node& node);

// Convolutions, pooling and arithmetic only clamp: as in the runtime, they ignore TANH and
// SIGN_BIT.
Clamp clamp_of(Activation activation);

// The fused activation of a float layer or of arithmetic. The runtime's bounds are finite, so an
// infinite result, such as the sum of two attention masks, comes out as the largest float.
Clamp saturating_clamp(const Node& node);

// The whole function, in place, as recurrent operators apply it.
void apply_activation(Activation activation, std::span<float> values);

}  // namespace litelens
