#include "core/formats/graphdef/node_outputs.h"

#include <algorithm>
#include <utility>

namespace litelens::graphdef {
namespace {

// Of an op that we do not know. None of TensorFlow's has a tenth as many.
constexpr std::size_t kMostOutputNames = 256;

}  // namespace

NodeOutputs::NodeOutputs(std::optional<std::vector<OutputGroup>> declared)
    : is_declared_(declared.has_value()) {
  if (declared) groups_ = std::move(*declared);
}

std::size_t NodeOutputs::count() const {
  std::size_t total = 0;
  for (const OutputGroup& group : groups_) total += group.types.size();
  return total;
}

void NodeOutputs::grow(std::string_view name, std::size_t size, CopyBudget& budget) {
  auto group = std::ranges::find(groups_, name, &OutputGroup::name);
  if (group == groups_.end()) {
    if (groups_.size() >= kMostOutputNames) return;
    group = groups_.insert(group, {.name = name});
  }
  if (size <= group->types.size()) return;
  budget.spend(size - group->types.size());
  group->types.resize(size, Type::Unknown);
}

void NodeOutputs::demand(const Reference& reference, CopyBudget& budget) {
  if (reference.index == kNone) return;
  if (!is_declared_) return grow(reference.output, reference.index + 1, budget);

  // In a function, the length of a list may be left to the caller.
  const auto named = std::ranges::find(groups_, reference.output, &OutputGroup::name);
  if (named != groups_.end() && !named->types.empty() && named->types.back() == Type::Unknown) {
    grow(reference.output, reference.index + 1, budget);
  }
}

void NodeOutputs::settle(const Value& recorded_shapes, bool is_waited_for, CopyBudget& budget) {
  if (is_declared_) return;
  if (recorded_shapes.is_null()) {
    if (groups_.empty() && !is_waited_for) grow({}, 1, budget);
  } else if (groups_.empty() || groups_.front().name.empty()) {
    grow({}, recorded_shapes.items().size(), budget);
  }
}

int NodeOutputs::position(const Reference& reference) const {
  if (reference.index == kNone) return kNone;
  const auto index = static_cast<std::size_t>(reference.index);
  if (is_declared_ && reference.output.empty()) return index < count() ? reference.index : kNone;
  std::size_t start = 0;
  for (const OutputGroup& group : groups_) {
    if (group.name == reference.output) {
      return index < group.types.size() ? static_cast<int>(start + index) : kNone;
    }
    start += group.types.size();
  }
  return kNone;
}

void NodeOutputs::append_tensors(std::string_view node, const Value& recorded_shapes,
                                 std::vector<Tensor>& tensors, CopyBudget& budget) const {
  const Value::List& shapes = recorded_shapes.items();
  const bool has_shapes = shapes.size() == count();
  std::size_t position = 0;
  for (const OutputGroup& group : groups_) {
    // Only the op says in which order its named outputs come.
    const bool is_placed = is_declared_ || group.name.empty() || (has_shapes && shapes.size() == 1);
    for (std::size_t index = 0; index < group.types.size(); ++index, ++position) {
      budget.spend(sizeof(Tensor) + node.size() + group.name.size());
      Tensor& tensor = tensors.emplace_back();
      tensor.name = !is_placed      ? fmt::format("{}:{}:{}", node, group.name, index)
                    : position == 0 ? std::string(node)
                                    : fmt::format("{}:{}", node, position);
      tensor.has_name = true;
      tensor.type = group.types[index];
      tensor.is_shape_unknown = true;
      if (is_placed && has_shapes) set_shape(tensor, shapes[position]);
    }
  }
}

}  // namespace litelens::graphdef
