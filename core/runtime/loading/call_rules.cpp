// Holds a node to the subgraphs that it calls.
#include "core/base/text.h"
#include "core/model/operator_table.h"
#include "core/runtime/loading/node_rules.h"

namespace litelens {
namespace {

// Empty if the callee's ports are as many as the caller's, and of the same types.
std::string unlike_ports(const Subgraph& caller, std::span<const int> ours, const Subgraph& callee,
                         std::span<const int> theirs, std::string_view noun) {
  if (ours.size() != theirs.size()) {
    return fmt::format("has {} for the node's {}", counted(theirs.size(), noun), ours.size());
  }
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const Type type = callee.tensors[theirs[i]].type;
    if (ours[i] == kNone || caller.tensors[ours[i]].type == type) continue;
    return fmt::format("has {} as {} {}, where the node has {}", type_name(type), noun, i,
                       type_name(caller.tensors[ours[i]].type));
  }
  return {};
}

std::string unlike_condition(const Subgraph& callee) {
  const bool fits = callee.outputs.size() == 1 &&
                    callee.tensors[callee.outputs[0]].type == Type::Bool &&
                    (callee.tensors[callee.outputs[0]].is_dynamic() ||
                     element_count(callee.tensors[callee.outputs[0]].shape) == 1);
  return fits ? "" : "must give one bool";
}

}  // namespace

std::span<const int> call_arguments(const Operator& op) {
  const std::size_t skipped = facts_of(op).calls == Calls::OneOf && !op.inputs.empty() ? 1 : 0;
  return std::span(op.inputs).subspan(skipped);
}

std::optional<Complaint> complaint_about_call(const Model& model, const Subgraph& graph,
                                              const Operator& op) {
  if (!hands_on_operands(op)) return std::nullopt;
  for (std::size_t position = 0; position < op.subgraphs.size(); ++position) {
    const Subgraph& callee = model.subgraphs[op.subgraphs[position]];
    std::string misfit = unlike_ports(graph, call_arguments(op), callee, callee.inputs, "input");
    if (misfit.empty()) {
      misfit = op.code == Op::WHILE && position == 0
                   ? unlike_condition(callee)
                   : unlike_ports(graph, op.outputs, callee, callee.outputs, "output");
    }
    if (&callee == &graph) misfit = "is the node's own";
    if (misfit.empty()) continue;
    return Complaint{Obstacle::Cause::Types, fmt::format("subgraph {}, which it calls, {}",
                                                         op.subgraphs[position], misfit)};
  }
  return std::nullopt;
}

bool hands_on_operands(const Operator& op) {
  return op.code == Op::WHILE || op.code == Op::IF || op.code == Op::CALL_ONCE ||
         op.code == Op::STABLEHLO_COMPOSITE;
}

}  // namespace litelens
