#pragma once

#include <cstdint>
#include <vector>

#include "core/model/model.h"

// How an integer layer turns its sums into output steps, in the runtime's own roundings.
namespace litelens {

// value × 2^(shift − 31)
struct Multiplier {
  std::int32_t value = 0;
  int shift = 0;  // -31 to 30; positive is to the left.
};

// Factors beyond the range become zero, or the largest there is.
Multiplier to_multiplier(double real);

// Input scale × weight scale: the real value of one step of a layer's sums.
double sum_scale(const Operator& op, Type input_type, bool has_one_weight_scale, float input_scale,
                 float weight_scale);

struct Requantization {
  double scale = 0;  // Input scale × weight scale / output scale.
  Multiplier multiplier;
};

// One entry per output channel, or one for all where the weights have a single scale. Empty unless
// this is a convolution, fully connected layer or matrix product with quantized input and output.
std::vector<Requantization> requantization_of(const Subgraph& graph, const Operator& op);

}  // namespace litelens
