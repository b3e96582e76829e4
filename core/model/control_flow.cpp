#include "core/model/control_flow.h"

#include "core/model/operator_table.h"

namespace litelens {

bool is_back_edge(const Subgraph& graph, int tensor) {
  const int producer = graph.tensors[tensor].producer;
  return producer != kNone && has_trait(graph.operators[producer], Trait::ClosesLoop);
}

std::vector<ControlEdge::End> waits_for(const Subgraph& graph, ControlEdge::End node) {
  std::vector<ControlEdge::End> ends;
  for (const auto& [before, after] : graph.control_edges) {
    if (after == node) ends.push_back(before);
  }
  return ends;
}

std::vector<ControlEdge::End> awaited_by(const Subgraph& graph, ControlEdge::End node) {
  std::vector<ControlEdge::End> ends;
  for (const auto& [before, after] : graph.control_edges) {
    if (before == node) ends.push_back(after);
  }
  return ends;
}

}  // namespace litelens
