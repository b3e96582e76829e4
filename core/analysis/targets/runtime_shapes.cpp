#include "core/analysis/targets/runtime_shapes.h"

#include <algorithm>

#include "core/runtime/loading/rehearsal.h"

namespace litelens {
namespace {

bool leaves_shapes_open(const Subgraph& graph) {
  return std::ranges::any_of(graph.tensors, [](const Tensor& tensor) {
    return tensor.is_dynamic() || (tensor.producer != kNone && tensor.shape.empty());
  });
}

void take_shape(ReshapedGraph& reshaped, int index, const Array* array) {
  if (index == kNone || array == nullptr || (!array->has_value() && !array->is_outline())) return;
  const Tensor& stored = reshaped.graph->tensors[index];
  if (stored.is_constant()) return;
  reshaped.is_worked_out[index] = true;
  if (stored.shape == array->shape()) return;
  if (!reshaped.copy) {
    reshaped.copy = std::make_shared<Subgraph>(*reshaped.graph);
    reshaped.graph = reshaped.copy.get();
  }
  reshaped.copy->tensors[index].shape = array->shape();
}

}  // namespace

std::vector<ReshapedGraph> with_runtime_shapes(const Model& model, const Progress& progress) {
  std::vector<ReshapedGraph> result;
  result.reserve(model.subgraphs.size());
  for (const Subgraph& graph : model.subgraphs) {
    result.push_back({&graph, nullptr, std::vector<bool>(graph.tensors.size())});
  }
  if (std::ranges::none_of(model.subgraphs, leaves_shapes_open)) return result;

  const auto take_shapes = [&](const RehearsedNode& rehearsed) {
    const Node& node = rehearsed.node;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      take_shape(result[rehearsed.subgraph], node.op->inputs[i], node.inputs[i]);
    }
    for (std::size_t i = 0; i < node.outputs.size() && rehearsed.failure.empty(); ++i) {
      take_shape(result[rehearsed.subgraph], node.op->outputs[i], node.outputs[i]);
    }
  };
  rehearse(model, {.on_node = take_shapes}, progress);
  return result;
}

}  // namespace litelens
