#include "core/analysis/navigation/trace.h"

namespace litelens {
namespace {

Trace trace_from(const Subgraph& graph, int start_op, int start_tensor, TraceDirection direction) {
  const bool up = direction == TraceDirection::Ancestors;
  Trace trace{std::vector<bool>(graph.operators.size()), std::vector<bool>(graph.tensors.size())};
  std::vector<int> waiting;
  const auto reach_operator = [&](int op) {
    if (op == kNone || trace.operators[op]) return;
    trace.operators[op] = true;
    waiting.push_back(op);
  };
  const auto reach_tensor = [&](int tensor) {
    if (tensor == kNone || trace.tensors[tensor]) return;
    trace.tensors[tensor] = true;
    if (up) {
      reach_operator(graph.tensors[tensor].producer);
      return;
    }
    for (const int op : graph.tensors[tensor].consumers) reach_operator(op);
  };
  reach_operator(start_op);
  reach_tensor(start_tensor);
  while (!waiting.empty()) {
    const Operator& op = graph.operators[waiting.back()];
    waiting.pop_back();
    for (const int tensor : up ? op.inputs : op.outputs) reach_tensor(tensor);
  }
  return trace;
}

}  // namespace

Trace trace_operator(const Subgraph& graph, int op, TraceDirection direction) {
  return trace_from(graph, op, kNone, direction);
}

Trace trace_tensor(const Subgraph& graph, int tensor, TraceDirection direction) {
  return trace_from(graph, kNone, tensor, direction);
}

}  // namespace litelens
