#include "core/kernels/quantized/step_product.h"

namespace litelens::quantized {
namespace {

PackedMatrix pack_step_weights(const Array& weights, std::int64_t units, std::int64_t depth) {
  require_weights(weights, 2);
  kernels::require_shape(weights, {units, depth}, "a weight matrix");
  const Weights steps = integer_weights(weights);
  require(steps.type != Type::Int16, "a weight matrix is int16, where 8 bits are needed");
  return {steps, {units, depth}};
}

}  // namespace

StepProduct::StepProduct(const Array& weights, std::int64_t units, std::int64_t depth,
                         const std::vector<std::int64_t>& bias, Multiplier by)
    : matrix_(pack_step_weights(weights, units, depth)),
      bias_(units),
      sums_(units + kSlack),
      by_(by) {
  std::ranges::transform(bias, bias_.begin(), saturate<std::int32_t>);
}

std::span<const std::int32_t> StepProduct::operator()(const std::int16_t* row) {
  std::ranges::copy(bias_, sums_.begin());
  matrix_.multiply({.in = row, .count = 1, .out = sums_.data(), .add = true});
  rescale_in_place(sums_.data(), matrix_.units(), by_);
  return {sums_.data(), bias_.size()};
}

float weight_scale(const Node& node, std::size_t position) {
  return input_affine(node.input(position), "weight tensor").scale;
}

std::vector<std::int16_t> read_state(const Node& node, std::size_t position, std::int64_t count) {
  const Array& state = node.state(position);
  require(state.size() == count, "a state has {} values, where {} are needed", state.size(), count);
  const Steps steps = steps_of(state, input_affine(state, "state").zero_point);
  std::vector<std::int16_t> copy(count + kSlack);
  std::copy_n(steps.data, count, copy.begin());
  return copy;
}

void write_state(const Node& node, std::size_t position, const std::vector<std::int16_t>& steps) {
  Array& state = node.state(position);
  const Destination out = allocate_output(state, Shape(state.shape()), output_limits(state));
  store_row(std::span(steps).first(state.size()), out);
}

void store_row(std::span<const std::int16_t> steps, const Destination& out) {
  if (out.value_bytes == 2) {
    std::ranges::copy(steps, reinterpret_cast<std::int16_t*>(out.data));
  } else {
    std::ranges::transform(steps, out.data, [zero_point = out.zero_point](std::int16_t step) {
      return static_cast<std::byte>(step + zero_point);
    });
  }
}

}  // namespace litelens::quantized
