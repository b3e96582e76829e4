#include <algorithm>
#include <array>
#include <numeric>

#include "core/edit/gpu_rewrites.h"
#include "core/model/operator_table.h"
#include "core/model/tensor_values.h"

// Operators and options that the delegate lacks, spelt out in others that it has.
namespace litelens {
namespace {

// The steps in between would need scales of their own.
bool is_plain_float(const NodeRewrite& node, Op code, std::size_t inputs) {
  return node.op.code == code && node.is_plain(inputs) && node.input(0).type == Type::Float32 &&
         !node.input(0).shape.empty() && !node.result().shape.empty();
}

// Element by element, in the result's shape.
int step(NodeRewrite& node, Op code, std::vector<int> inputs) {
  return node.add_step(code, std::move(inputs), node.op.outputs[0], node.result().shape);
}

bool finish(NodeRewrite& node, Op code, std::vector<int> inputs, Value::Map options = {}) {
  node.replace_with(code, std::move(inputs), node.result().shape, std::move(options));
  return true;
}

int along_last_axis(NodeRewrite& node, Op reduction, int input) {
  Shape shape = node.result().shape;
  shape.back() = 1;
  const int axis = node.add_integers(Shape{std::ssize(shape) - 1});
  return node.add_step(reduction, {input, axis}, node.op.outputs[0], shape,
                       {{"keep_dims", {true}}});
}

int reduced_step(NodeRewrite& node, Op code, std::vector<int> inputs) {
  const int like = inputs[0];
  return node.add_step(code, std::move(inputs), like, Shape(node.draft.tensor(like).shape));
}

bool softmax_without_beta(NodeRewrite& node) {
  const double beta = node.op.options["beta"].real();
  if (!is_plain_float(node, Op::SOFTMAX, 1) || beta == 1) return false;
  const int scaled =
      step(node, Op::MUL, {node.op.inputs[0], node.add_float(static_cast<float>(beta))});
  return finish(node, Op::SOFTMAX, {scaled}, {{"beta", {1.0}}});
}

bool clamp_to_unit(NodeRewrite& node) {
  if (!is_plain_float(node, Op::RELU_0_TO_1, 1)) return false;
  return finish(node, Op::MINIMUM, {step(node, Op::RELU, {node.op.inputs[0]}), node.add_float(1)});
}

bool ceil_by_floor(NodeRewrite& node) {
  if (!is_plain_float(node, Op::CEIL, 1)) return false;
  return finish(node, Op::NEG, {step(node, Op::FLOOR, {step(node, Op::NEG, {node.op.inputs[0]})})});
}

bool add_in_pairs(NodeRewrite& node) {
  const std::vector<int>& terms = node.op.inputs;
  if (terms.size() < 2 || !is_plain_float(node, Op::ADD_N, terms.size())) return false;
  int sum = terms[0];
  for (std::size_t term = 1; term + 1 < terms.size(); ++term)
    sum = step(node, Op::ADD, {sum, terms[term]});
  return finish(node, Op::ADD, {sum, terms.back()});
}

bool normalize_by_sum(NodeRewrite& node) {
  constexpr float kLeastNorm = 1e-6F;  // As in the runtime's kernel.
  if (!is_plain_float(node, Op::L2_NORMALIZATION, 1) || !fused_activation_of(node.op).empty())
    return false;
  const int input = node.op.inputs[0];
  const int squares = along_last_axis(node, Op::SUM, step(node, Op::SQUARE, {input}));
  const int norm = reduced_step(node, Op::SQRT, {squares});
  return finish(node, Op::DIV,
                {input, reduced_step(node, Op::MAXIMUM, {norm, node.add_float(kLeastNorm)})});
}

bool log_softmax_by_sum(NodeRewrite& node) {
  if (!is_plain_float(node, Op::LOG_SOFTMAX, 1)) return false;
  const int input = node.op.inputs[0];
  const int shifted = step(node, Op::SUB, {input, along_last_axis(node, Op::REDUCE_MAX, input)});
  const int total = along_last_axis(node, Op::SUM, step(node, Op::EXP, {shifted}));
  return finish(node, Op::SUB, {shifted, reduced_step(node, Op::LOG, {total})});
}

int with_last_axes_swapped(NodeRewrite& node, int tensor) {
  Shape shape = node.draft.tensor(tensor).shape;
  Shape order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::iter_swap(shape.end() - 2, shape.end() - 1);
  std::iter_swap(order.end() - 2, order.end() - 1);
  return node.add_step(Op::TRANSPOSE, {tensor, node.add_integers(order)}, tensor, shape);
}

bool plain_matrix_product(NodeRewrite& node) {
  if (node.op.code != Op::BATCH_MATMUL || !node.is_plain(2) || node.input(0).shape.size() < 2 ||
      node.input(1).shape.size() < 2) {
    return false;
  }
  std::vector<int> inputs = node.op.inputs;
  const Tensor right = node.input(1);
  const Shape matrix(right.shape.end() - 2, right.shape.end());
  if (right.is_constant() && element_count(matrix) == element_count(right.shape) &&
      node.input(0).shape.size() >= right.shape.size()) {
    inputs[1] = node.reshaped(inputs[1], matrix);
  }
  if (node.op.options["adj_x"].flag()) inputs[0] = with_last_axes_swapped(node, inputs[0]);
  if (node.op.options["adj_y"].flag()) inputs[1] = with_last_axes_swapped(node, inputs[1]);
  return inputs != node.op.inputs &&
         finish(node, Op::BATCH_MATMUL, inputs,
                {{"asymmetric_quantize_inputs",
                  {node.op.options["asymmetric_quantize_inputs"].flag()}}});
}

bool depthwise_as_groups(NodeRewrite& node) {
  if (!is_plain_float(node, Op::DEPTHWISE_CONV_2D, 3)) return false;
  const Tensor weights = node.input(1);
  if (weights.type != Type::Float32 || weights.is_activation || weights.shape.size() != 4 ||
      weights.shape.back() == node.input(0).shape.back()) {
    return false;
  }
  const int filters =
      node.add_step(Op::TRANSPOSE, {node.op.inputs[1], node.add_integers(Shape{3, 1, 2, 0})},
                    node.op.inputs[1], {weights.shape[3], weights.shape[1], weights.shape[2], 1});
  return finish(node, Op::CONV_2D, {node.op.inputs[0], filters, node.op.inputs[2]},
                node.op.options->fields());
}

// max(x, 0) + alpha × min(x, 0)
bool prelu_by_parts(NodeRewrite& node) {
  if (!is_plain_float(node, Op::PRELU, 2) || node.input(0).shape != node.result().shape)
    return false;
  const int input = node.op.inputs[0];
  const Shape alpha = node.input(1).shape;
  const int factor = node.reshaped(
      node.op.inputs[1],
      element_count(alpha) == 1 ? Shape{1} : lifted(alpha, node.result().shape.size()));
  const int below =
      step(node, Op::MUL, {step(node, Op::MINIMUM, {input, node.add_float(0)}), factor});
  return finish(node, Op::ADD, {step(node, Op::RELU, {input}), below});
}

constexpr std::string_view kSpeltOut = "was spelt out in simpler operators";

constexpr std::array kFormulaRewrites{GpuRewrite{"got its beta as a MUL", softmax_without_beta},
                                      GpuRewrite{kSpeltOut, clamp_to_unit},
                                      GpuRewrite{kSpeltOut, ceil_by_floor},
                                      GpuRewrite{kSpeltOut, add_in_pairs},
                                      GpuRewrite{kSpeltOut, normalize_by_sum},
                                      GpuRewrite{kSpeltOut, log_softmax_by_sum},
                                      GpuRewrite{kSpeltOut, prelu_by_parts},
                                      GpuRewrite{"got plain matrices", plain_matrix_product},
                                      GpuRewrite{"became a grouped CONV_2D", depthwise_as_groups}};

}  // namespace

std::span<const GpuRewrite> formula_rewrites() { return kFormulaRewrites; }

}  // namespace litelens
