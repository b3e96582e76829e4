#pragma once

#include <vector>

#include "core/model/model.h"

// The edges of a TensorFlow graph that are no plain tensors.
namespace litelens {

// Whether it leads from the end of a loop's body back to its head.
bool is_back_edge(const Subgraph& graph, int tensor);

// Both look through every control edge of the graph.
std::vector<ControlEdge::End> waits_for(const Subgraph& graph, ControlEdge::End node);
std::vector<ControlEdge::End> awaited_by(const Subgraph& graph, ControlEdge::End node);

}  // namespace litelens
