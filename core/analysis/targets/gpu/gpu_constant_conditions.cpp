#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens::gpu {
namespace {

bool holds_one_value(const Tensor& tensor) { return element_count(tensor.shape).value_or(0) <= 1; }

std::string constant_rank_text(const Operands& node, int position, std::string_view allowed) {
  const Shape& shape = node.input(position).shape;
  return fmt::format("has a constant of rank {} ({}) as input {}, where only rank {} works",
                     shape.size(), shape_text(shape), position, allowed);
}

}  // namespace

Condition runtime_input_at(int position) {
  return [position](const Operands& node) -> std::string {
    if (!node.is_constant(position)) return {};
    return fmt::format("needs a runtime tensor as input {}, but has the constant \"{}\" ({})",
                       position, printable(node.input(position).name),
                       shape_text(node.input(position).shape));
  };
}

std::string constant_operands(const Operands& node) {
  return node.runtime_inputs() == 0 ? "has only constant inputs" : "";
}

std::string runtime_bias(const Operands& node) {
  if (node.runtime_inputs() != 2 || !node.is_constant(1)) return {};
  return "has constant weights but a second runtime input, which the delegate takes for the "
         "weights";
}

std::string constant_type(const Operands& node) {
  const OperatorFacts facts = facts_of(node.op());
  for (int position = 0; position < node.inputs(); ++position) {
    const Tensor& tensor = node.input(position);
    const bool holds_values = facts.data.contains(position) || facts.weights.contains(position);
    if (!holds_values || !node.is_constant(position) || is_gpu_float(tensor.type)) continue;
    const bool is_readable =
        tensor.type == Type::Int8 || tensor.type == Type::UInt8 || tensor.type == Type::Int32 ||
        (tensor.type == Type::Bool && facts.traits.contains(Trait::Broadcasts));
    if (is_readable && !tensor.sparsity) continue;
    return fmt::format(
        "has a {}constant of {} as input {}, which the delegate cannot read as float",
        tensor.sparsity ? "sparse " : "", type_name(tensor.type), position);
  }
  return {};
}

std::string constants_of_rank_4(const Operands& node) {
  for (int position = 0; position < node.inputs(); ++position) {
    if (node.is_constant(position) && node.input(position).shape.size() != 4) {
      return constant_rank_text(node, position, "4");
    }
  }
  return {};
}

std::string constant_choices(const Operands& node) {
  for (const int position : {1, 2}) {
    const Tensor& choice = node.input(position);
    if (!node.is_constant(position) || holds_one_value(choice)) continue;
    if (choice.shape.size() == 4 || (position == 2 && choice.shape.size() == 3)) continue;
    return constant_rank_text(node, position, position == 1 ? "4" : "3 or 4");
  }
  return {};
}

std::string constant_batch(const Operands& node) {
  for (const int position : {0, 1}) {
    const Shape& shape = node.input(position).shape;
    if (!node.is_constant(position) || shape.size() != 4 || shape[0] == 1) continue;
    return fmt::format("has a constant of {} as input {}, whose first dimension must be 1",
                       shape_text(shape), position);
  }
  return {};
}

std::string constant_matmul(const Operands& node) {
  if (node.is_constant(0)) {
    return fmt::format("has a constant first input ({})", shape_text(node.input(0).shape));
  }
  const Shape& right = node.input(1).shape;
  if (!node.is_constant(1) || right.size() == 2) return {};
  return fmt::format("has a constant second input of rank {} ({}) where only rank 2 works",
                     right.size(), shape_text(right));
}

}  // namespace litelens::gpu
