#include "core/kernels/product/dense_kernel.h"

#include "core/kernels/activation.h"

namespace litelens {

DenseKernel::DenseKernel(Node& node) : clamp_(saturating_clamp(node)) {}

void DenseKernel::run(Node& node) {
  if (const auto product = start(node)) {
    layer_.run(node, node.has_constant_weights(), product->weights, clamp_, {&product->rows, 1});
  }
}

void DenseKernel::run_together(std::span<Node* const> nodes) {
  if (!nodes[0]->has_constant_weights()) return Kernel::run_together(nodes);
  WeightMatrix weights;
  std::vector<DenseRows> samples;
  for (Node* node : nodes) {
    if (const auto product = start(*node)) {
      weights = product->weights;
      samples.push_back(product->rows);
    }
  }
  layer_.run(*nodes[0], true, weights, clamp_, samples);
}

std::uint64_t weights_read_in_place(const Subgraph& graph, const Operator& op) {
  if ((op.code != Op::FULLY_CONNECTED && op.code != Op::CONV_2D) || op.input(1) == kNone ||
      op.outputs.size() != 1) {
    return 0;
  }
  const Tensor& weights = graph.tensors[op.input(1)];
  if (weights.type != Type::Float32 || weights.shape.size() < 2) return 0;
  const Shape matrix{weights.shape.front(), weights.shape.back()};
  const std::int64_t outputs = element_count(graph.tensors[op.outputs[0]].shape).value_or(0);
  const bool few_rows = outputs / static_cast<std::int64_t>(kFewestRowsToPack) < matrix[0];
  return few_rows && element_count(weights.shape) == element_count(matrix) ? weights.bytes() : 0;
}

}  // namespace litelens
