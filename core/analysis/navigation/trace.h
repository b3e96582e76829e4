#pragma once

#include <vector>

#include "core/model/model.h"

namespace litelens {

enum class TraceDirection { Ancestors, Descendants };

// All that a place depends on, or all that depends on it, the place itself included.
struct Trace {
  std::vector<bool> operators;
  std::vector<bool> tensors;
};

Trace trace_operator(const Subgraph& graph, int op, TraceDirection direction);
Trace trace_tensor(const Subgraph& graph, int tensor, TraceDirection direction);

}  // namespace litelens
