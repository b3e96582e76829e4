#include "core/kernels/recurrent/sequence.h"

#include <algorithm>

#include "core/kernels/math/vector_math.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {

Sequence::Sequence(const Array& input, bool time_major)
    : rows_(input.scratch(Type::Float32)),
      time_major_(time_major || input.rank() == 2),
      single_step_(input.rank() == 2) {
  if (!single_step_) require_rank(input, 3, "the input");
  require(input.dim(-1) > 0 && input.dim(time_major_ ? -2 : 0) > 0,
          "the input has no batch or no features");
  View view(single_step_ ? with_axis(input.shape(), 0, 1) : input.shape());
  if (!time_major_) view.permute(Shape{1, 0, 2});
  emit_view(input, view, rows_);
}

void Sequence::require_aligned(const Sequence& other) const {
  require(steps() == other.steps() && batch() == other.batch(),
          "the auxiliary input differs from the input in steps or batch");
}

void Sequence::emit(std::span<const Array> results, Array& out) const {
  std::int64_t depth = 0;
  for (const Array& result : results) depth += result.dim(2);
  const Shape shape = time_major_ ? Shape{steps(), batch(), depth} : Shape{batch(), steps(), depth};
  const std::span<float> values =
      out.allocate<float>(single_step_ ? without_axis(shape, 0) : shape);
  View whole(shape);
  if (!time_major_) whole.permute(Shape{1, 0, 2});
  std::int64_t start = 0;
  for (const Array& result : results) {
    copy_view(result.bytes().data(), View(result.shape()), std::as_writable_bytes(values).data(),
              View(whole).narrow(2, start, result.dim(2)), sizeof(float));
    start += result.dim(2);
  }
}

TwoWayInputs::TwoWayInputs(const Node& node, std::size_t auxiliary_input,
                           std::size_t auxiliary_weights)
    : forward(node.input(0), node.option("time_major").flag()), backward(forward) {
  if (!node.has_input(auxiliary_input)) return;
  const Sequence second(node.input(auxiliary_input), node.option("time_major").flag());
  forward.require_aligned(second);
  if (node.has_input(auxiliary_weights)) {
    auxiliary = second;
  } else {
    backward = second;
  }
}

void TwoWayInputs::emit(Node& node, const std::array<Array, 2>& results) const {
  if (node.option("merge_outputs").flag()) return forward.emit(results, node.output());
  for (std::size_t i = 0; i < 2; ++i) forward.emit({&results[i], 1}, node.output(i));
}

void RecurrentWeights::multiply_add(const Node& node, std::size_t position, const float* in,
                                    std::int64_t rows, std::int64_t depth, std::span<float> out) {
  if (out.empty()) return;
  const Array& weights = node.input(position);
  const std::int64_t units = std::ssize(out) / rows;
  if (weights.rank() != 2 || weights.dim(0) != units || weights.dim(1) != depth) {
    fail("input {} must have the shape {}×{}, not {}", position, units, depth,
         shape_text(weights.shape()));
  }
  if (is_integer(weights.type())) {
    if (!node.is_constant(position)) matrices_.erase(position);
    HybridMatrix& matrix = matrices_.try_emplace(position, node, position).first->second;
    return matrix.multiply_add(in, rows, out.data());
  }
  Array scratch = node.output().scratch(Type::Float32);
  const auto products = scratch.allocate<float>({rows, units});
  layer_.run({weights.values<float>().data(), static_cast<std::size_t>(depth),
              static_cast<std::size_t>(units)},
             {}, {in, products.data(), static_cast<std::size_t>(rows)});
  simd::accumulate(products, out.data());
}

const float* RecurrentWeights::values(const Node& node, std::size_t position, std::int64_t count) {
  if (!node.has_input(position) || !is_integer(node.input(position).type())) {
    return optional_floats(node, position, count, "a weight tensor");
  }
  std::vector<float>& real = real_values_[position];
  if (real.empty() || !node.is_constant(position)) real = hybrid_values(node, position);
  require(std::ssize(real) == count, "input {} has {} values, not {}", position, real.size(),
          count);
  return real.data();
}

std::span<float> biased_rows(Array& array, std::int64_t rows, std::int64_t units,
                             const float* bias) {
  require(units > 0, "it has no units");
  const std::span<float> values = array.allocate<float>({rows, units});
  if (bias == nullptr) std::ranges::fill(values, 0.0F);
  for (std::int64_t row = 0; bias != nullptr && row < rows; ++row) {
    std::copy_n(bias, units, values.data() + row * units);
  }
  return values;
}

std::vector<float> read_state(const Node& node, std::size_t position, std::int64_t count) {
  const float* values = floats_of(node.input(position), count, "the state");
  return {values, values + count};
}

void write_state(const Node& node, std::size_t position, std::span<const float> values) {
  Array& state = node.state(position);
  std::ranges::copy(values, state.allocate<float>(Shape(state.shape())).begin());
}

}  // namespace litelens::kernels
