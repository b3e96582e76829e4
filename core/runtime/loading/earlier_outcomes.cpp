#include "core/runtime/loading/earlier_outcomes.h"

namespace litelens {
namespace {

constexpr std::size_t kMostOutcomes = 4096;

// Equal options, and the absence of scales, each have one address.
std::int64_t identity_of(const void* shared) { return reinterpret_cast<std::intptr_t>(shared); }

}  // namespace

bool EarlierOutcomes::describe(const Node& node) {
  const Operator& op = *node.op;
  if (op.code == Op::CUSTOM || !op.intermediates.empty()) return false;
  description_ = {static_cast<int>(op.code), op.version, identity_of(&*op.options),
                  std::ssize(op.inputs)};
  const auto add_shape = [&](const Shape& shape) {
    description_.push_back(std::ssize(shape));
    description_.insert(description_.end(), shape.begin(), shape.end());
  };
  const auto add_tensor = [&](int index) {
    const Tensor& tensor = node.graph->tensors[index];
    description_.insert(description_.end(),
                        {static_cast<int>(tensor.type), identity_of(&*tensor.quantization),
                         tensor.is_constant() || tensor.is_variable ? index : kNone});
    add_shape(tensor.shape);
  };
  for (std::size_t position = 0; position < op.inputs.size(); ++position) {
    const Array* input = node.inputs[position];
    if (input == nullptr) {
      description_.push_back(kNone);
      continue;
    }
    // Only a constant's values are told by its index.
    if (input->has_value() && node.graph->tensors[op.inputs[position]].producer != kNone)
      return false;
    add_tensor(op.inputs[position]);
    add_shape(input->shape());
    description_.push_back(input->has_value() ? 1 : 0);
  }
  for (const int output : op.outputs) add_tensor(output);
  return true;
}

bool EarlierOutcomes::replay(const Node& node) {
  if (!describe(node)) description_.clear();
  const auto found = outcomes_.find(description_);
  if (found == outcomes_.end()) return false;
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (const auto& shape = found->second[i]) node.outputs[i]->announce(*shape);
  }
  return true;
}

void EarlierOutcomes::record(const Node& node) {
  if (description_.empty()) return;
  std::vector<std::optional<Shape>> shapes(node.outputs.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Array& output = *node.outputs[i];
    if (output.has_value() || output.type() != node.graph->tensors[node.op->outputs[i]].type)
      return;
    if (output.is_outline()) shapes[i] = output.shape();
  }
  if (outcomes_.size() == kMostOutcomes) outcomes_.clear();
  outcomes_.emplace(description_, std::move(shapes));
}

}  // namespace litelens
