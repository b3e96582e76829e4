#include "core/runtime/loading/earlier_outcomes.h"

namespace litelens {
namespace {

constexpr std::size_t kMostOutcomes = 4096;

// Equal options, and the absence of scales, each have one address.
std::int64_t identity_of(const void* shared) { return reinterpret_cast<std::intptr_t>(shared); }

}  // namespace

const EarlierOutcomes::Outcome* EarlierOutcomes::find(const Subgraph& graph, const Operator& op,
                                                      const RehearsedShapes& shapes) {
  description_.clear();
  if (op.code == Op::CUSTOM || !op.intermediates.empty()) return nullptr;
  const auto add = [&](auto... words) {
    (description_.push_back(static_cast<std::int64_t>(words)), ...);
  };
  const auto add_shape = [&](const Shape& shape) {
    add(shape.size());
    for (const std::int64_t size : shape) add(size);
  };
  const auto add_tensor = [&](int index) {
    const Tensor& tensor = graph.tensors[index];
    add(tensor.type, identity_of(&*tensor.quantization), tensor.has_rank, tensor.is_dynamic(),
        tensor.is_constant() || tensor.is_variable ? index : kNone);
    add_shape(tensor.shape);
  };
  add(op.code, op.version, identity_of(&*op.options), op.inputs.size());
  for (const int input : op.inputs) {
    if (input == kNone) {
      add(kNone);
      continue;
    }
    add_tensor(input);
    add_shape(shapes[input]->shape);
    add(shapes[input]->varies);
  }
  for (const int output : op.outputs) add_tensor(output);
  const auto found = outcomes_.find(description_);
  return found == outcomes_.end() ? nullptr : &found->second;
}

void EarlierOutcomes::record(int op, const Node& node, RehearsedShape::Varies varies) {
  if (description_.empty()) return;
  Outcome outcome{op, RehearsedShapes(node.outputs.size())};
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    const Array& output = *node.outputs[i];
    if (output.has_value() || output.type() != node.graph->tensors[node.op->outputs[i]].type)
      return;
    if (output.is_outline()) outcome.shapes[i] = RehearsedShape{output.shape(), varies};
  }
  if (outcomes_.size() == kMostOutcomes) outcomes_.clear();
  outcomes_.emplace(description_, std::move(outcome));
}

}  // namespace litelens
