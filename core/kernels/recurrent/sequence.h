#pragma once

#include <optional>

#include "core/kernels/product/dense_layer.h"
#include "core/kernels/quantized/hybrid_matrix.h"
#include "core/kernels/support/operands.h"

// What the recurrent operators have in common.
namespace litelens::kernels {

// The input of a recurrent operator, as rows in time-major order.
class Sequence {
 public:
  // A tensor of rank 2 is a single step.
  Sequence(const Array& input, bool time_major);

  std::int64_t steps() const { return rows_.dim(0); }
  std::int64_t batch() const { return rows_.dim(1); }
  std::int64_t depth() const { return rows_.dim(2); }
  std::int64_t row_count() const { return steps() * batch(); }
  const float* rows() const { return rows_.values<float>().data(); }

  // Fails unless the other has the same steps and batch.
  void require_aligned(const Sequence& other) const;

  // Gives `out` these results, each [steps, batch, its depth], side by side and in the layout that
  // the input had.
  void emit(std::span<const Array> results, Array& out) const;

 private:
  Array rows_;
  bool time_major_;
  bool single_step_;
};

// The inputs of a bidirectional operator. An auxiliary input with weights of its own feeds both
// directions; without them it replaces the backward direction's input.
struct TwoWayInputs {
  TwoWayInputs(const Node& node, std::size_t auxiliary_input, std::size_t auxiliary_weights);

  // With merge_outputs both go to output 0.
  void emit(Node& node, const std::array<Array, 2>& results) const;

  Sequence forward;
  Sequence backward;
  std::optional<Sequence> auxiliary;
};

// The weights of one node, by input position. Every product with them goes through here.
class RecurrentWeights {
 public:
  // out[rows][units] += in[rows][depth] × the transpose of the weights, which are [units, depth].
  void multiply_add(const Node& node, std::size_t position, const float* in, std::int64_t rows,
                    std::int64_t depth, std::span<float> out);

  // The real values of weights that are applied one by one. Null if the input is left out.
  const float* values(const Node& node, std::size_t position, std::int64_t count);

 private:
  DenseLayer layer_;

  // The integer weights of a dynamic-range model.
  std::map<std::size_t, HybridMatrix> matrices_;
  std::map<std::size_t, std::vector<float>> real_values_;
};

// Allocates [rows, units] and sets each row to the bias, or to zeros for null.
std::span<float> biased_rows(Array& array, std::int64_t rows, std::int64_t units,
                             const float* bias);

// A copy of a state input, and its replacement after the run.
std::vector<float> read_state(const Node& node, std::size_t position, std::int64_t count);
void write_state(const Node& node, std::size_t position, std::span<const float> values);

}  // namespace litelens::kernels
