#pragma once

#include "core/kernels/quantized/packed_matrix.h"
#include "core/kernels/quantized/steps.h"

namespace litelens::quantized {

// A matrix of a recurrent operator, which takes one row of steps at a time.
class StepProduct {
 public:
  // The weights are [units, depth], with one scale. `bias` may be empty.
  StepProduct(const Array& weights, std::int64_t units, std::int64_t depth,
              const std::vector<std::int64_t>& bias, Multiplier by);

  // The rescaled sums, valid until the next call. The row needs slack.
  std::span<const std::int32_t> operator()(const std::int16_t* row);

 private:
  PackedMatrix matrix_;
  std::vector<std::int32_t> bias_;
  std::vector<std::int32_t> sums_;
  Multiplier by_;
};

float weight_scale(const Node& node, std::size_t position);

// A variable's steps, with slack. Fails unless it has this many values.
std::vector<std::int16_t> read_state(const Node& node, std::size_t position, std::int64_t count);

// Stores steps that read_state() gave.
void write_state(const Node& node, std::size_t position, const std::vector<std::int16_t>& steps);

// Stores steps that are already within the limits.
void store_row(std::span<const std::int16_t> steps, const Destination& out);

}  // namespace litelens::quantized
