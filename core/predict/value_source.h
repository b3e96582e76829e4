#pragma once

#include "core/model/operator_table.h"

namespace litelens {

// The tensor in which these values were computed, before any reshape or change of type.
inline int unconverted_source(const Subgraph& graph, int tensor) {
  for (int later = INT32_MAX; graph.tensors[tensor].producer != kNone;) {
    const int producer = graph.tensors[tensor].producer;
    const Operator& op = graph.operators[producer];
    const bool passes_on = has_trait(op, Trait::Converts) || has_trait(op, Trait::Reshapes);
    if (!passes_on || op.input(0) == kNone || producer >= later) break;
    later = producer;
    tensor = op.input(0);
  }
  return tensor;
}

inline bool holds_probabilities(const Subgraph& graph, int tensor) {
  const int producer = graph.tensors[unconverted_source(graph, tensor)].producer;
  return producer != kNone && has_trait(graph.operators[producer], Trait::GivesProbabilities);
}

}  // namespace litelens
