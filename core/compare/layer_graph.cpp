#include "core/compare/layer_graph.h"

#include <numeric>
#include "core/model/operator_table.h"

namespace litelens {

bool is_conversion(const Operator& op) {
  return has_trait(op, Trait::Converts) && op.input(0) != kNone && op.outputs.size() == 1;
}

bool holds_real_values(const Tensor& tensor) {
  return is_float(tensor.type) || (is_integer(tensor.type) && tensor.is_quantized());
}

std::string plain_tensor_name(std::string_view name) {
  for (bool shortened = true; shortened;) {
    shortened = false;
    for (const std::string_view suffix :
         {":0", "_int8", "_uint8", "_int16", "_float", "_quantized", "_dequantized", "_dequantize",
          "_dequant", "_requantized", "/FakeQuantWithMinMaxVars"}) {
      if (!name.ends_with(suffix)) continue;
      name.remove_suffix(suffix.size());
      shortened = true;
    }
  }
  constexpr std::string_view kSignature = "serving_default_";
  if (name.starts_with(kSignature)) name.remove_prefix(kSignature.size());
  return std::string(name);
}

LayerGraph::LayerGraph(const Subgraph& subgraph)
    : graph(subgraph),
      source_of(subgraph.tensors.size()),
      readers(subgraph.tensors.size()),
      output_position(subgraph.tensors.size(), kNone) {
  std::iota(source_of.begin(), source_of.end(), 0);
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    if (is_conversion(op)) {
      source_of[op.outputs[0]] = source_of[op.inputs[0]];
      continue;
    }
    layers.push_back(index);
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      if (op.inputs[position] != kNone) readers[source(op, position)].push_back({index, position});
    }
  }
  for (int position = 0; position < std::ssize(graph.outputs); ++position) {
    output_position[source_of[graph.outputs[position]]] = position;
  }
}

int LayerGraph::constant(const Operator& op, std::size_t position) const {
  const int tensor = source(op, position);
  return tensor != kNone && graph.tensors[tensor].is_constant() ? tensor : kNone;
}

}  // namespace litelens
