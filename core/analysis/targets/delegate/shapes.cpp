#include "core/analysis/targets/delegate/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

std::string dynamic_result_text(const Subgraph& graph, const Operator& op,
                                const std::vector<bool>& known) {
  constexpr std::string_view kLead = "has a result whose size is known only while running";
  if (op.outputs.empty()) return {};
  const Ports sizes = facts_of(op).sizes;
  for (int position = 0; position < std::ssize(op.inputs); ++position) {
    const int tensor = op.inputs[position];
    if (!sizes.contains(position) || tensor == kNone || known[tensor]) continue;
    return fmt::format("{}, since it depends on the values of input {}, \"{}\"", kLead, position,
                       printable(graph.tensors[tensor].name));
  }
  const Tensor& output = graph.tensors[op.outputs[0]];
  const bool has_unknown_dimension =
      op.input(0) != kNone && graph.tensors[op.inputs[0]].is_dynamic();
  if ((op.code == Op::SLICE || op.code == Op::TOPK_V2) && has_unknown_dimension) {
    return fmt::format("{}, since its input of {} has an unknown dimension", kLead,
                       shape_text(graph.tensors[op.inputs[0]].display_shape()));
  }
  const bool is_dynamic = op.code == Op::UNIQUE || output.type == Type::String ||
                          (op.code == Op::READ_VARIABLE && output.shape.empty());
  return is_dynamic ? fmt::format("{}: \"{}\"", kLead, printable(output.name)) : "";
}

}  // namespace

std::vector<ShapeKnowledge> shape_knowledge(const Subgraph& graph) {
  std::vector<bool> known(graph.tensors.size());
  std::vector<bool> from_shapes(graph.tensors.size());
  for (std::size_t i = 0; i < known.size(); ++i) known[i] = graph.tensors[i].is_constant();

  std::vector<ShapeKnowledge> result;
  result.reserve(graph.operators.size());
  for (const Operator& op : graph.operators) {
    bool all_known = true;
    bool any_shape = false;
    bool only_shapes = true;
    for (const int tensor : op.inputs) {
      if (tensor == kNone) continue;
      all_known = all_known && known[tensor];
      any_shape = any_shape || from_shapes[tensor];
      only_shapes = only_shapes && (from_shapes[tensor] || graph.tensors[tensor].is_constant());
    }
    const bool reads_shape = has_trait(op, Trait::ReadsShape);
    result.push_back({dynamic_result_text(graph, op, known), reads_shape || any_shape});
    for (const int tensor : op.outputs) {
      // PACK and ADD lack this trait, which is what makes most computed shapes dynamic.
      known[tensor] = reads_shape || (all_known && has_trait(op, Trait::RunsWhilePreparing));
      from_shapes[tensor] = reads_shape || (any_shape && only_shapes);
    }
  }
  return result;
}

}  // namespace litelens
