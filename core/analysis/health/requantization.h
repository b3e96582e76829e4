#pragma once

#include <cstdint>
#include <vector>

#include "core/model/model.h"

namespace litelens {

// How an integer kernel turns its accumulator into an output step:
// scale = input scale × weight scale / output scale ≈ multiplier × 2^(shift − 31).
struct Requantization {
  double scale = 0;
  std::int32_t multiplier = 0;
  int shift = 0;  // Positive is to the left.
};

// One entry per output channel, or one for all where the weights have a single scale. Empty unless
// this is a convolution, fully connected layer or matrix product with quantized input and output.
std::vector<Requantization> requantization_of(const Subgraph& graph, const Operator& op);

}  // namespace litelens
