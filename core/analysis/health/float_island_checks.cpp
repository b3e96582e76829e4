#include <algorithm>

#include "core/analysis/health/health_check.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr HealthCheck kFloatIsland{
    "float-island", Severity::Warning, "Float islands in an integer model",
    "Integer-only accelerators hand these back to the CPU, or refuse the model. Replace them by "
    "operators with integer kernels; converting with TFLITE_BUILTINS_INT8 alone names those that "
    "have none."};

// The float operators that lie between a DEQUANTIZE of an activation and a QUANTIZE.
std::vector<bool> operators_between_integers(const Subgraph& graph) {
  const auto any_marked = [](const std::vector<int>& tensors, const std::vector<bool>& marks) {
    return std::ranges::any_of(tensors,
                               [&](int tensor) { return tensor != kNone && marks[tensor]; });
  };
  std::vector<bool> from_integers(graph.tensors.size());
  for (const Operator& op : graph.operators) {
    const bool leaves = op.code == Op::DEQUANTIZE && op.input(0) != kNone &&
                        graph.tensors[op.inputs[0]].is_activation &&
                        is_integer(graph.tensors[op.inputs[0]].type);
    if (!leaves && (op.code == Op::QUANTIZE || !any_marked(op.inputs, from_integers))) continue;
    for (const int tensor : op.outputs) {
      from_integers[tensor] =
          is_float(graph.tensors[tensor].type) || is_complex(graph.tensors[tensor].type);
    }
  }
  std::vector<bool> to_integers(graph.tensors.size());
  std::vector<bool> between(graph.operators.size());
  for (std::size_t index = graph.operators.size(); index-- > 0;) {
    const Operator& op = graph.operators[index];
    if (op.code != Op::QUANTIZE && !any_marked(op.outputs, to_integers)) continue;
    between[index] = op.code != Op::QUANTIZE && op.code != Op::DEQUANTIZE;
    for (const int tensor : op.inputs) {
      if (tensor != kNone && from_integers[tensor]) to_integers[tensor] = true;
    }
  }
  return between;
}

// Takes the connected operators round `first` out of `remaining`.
std::vector<int> take_island(const Subgraph& graph, int first, std::vector<bool>& remaining,
                             std::vector<bool>& crossed) {
  std::vector<int> island;
  const auto reach = [&](int op) {
    if (op == kNone || !remaining[op]) return;
    remaining[op] = false;
    island.push_back(op);
  };
  reach(first);
  for (std::size_t next = 0; next != island.size();) {
    const Operator& op = graph.operators[island[next++]];
    for (const auto* tensors : {&op.inputs, &op.outputs}) {
      for (const int index : *tensors) {
        if (index == kNone || crossed[index] || !graph.tensors[index].is_activation) continue;
        crossed[index] = true;
        reach(graph.tensors[index].producer);
        std::ranges::for_each(graph.tensors[index].consumers, reach);
      }
    }
  }
  std::ranges::sort(island);
  return island;
}

}  // namespace

void check_float_islands(const Subgraph& graph, int subgraph, FindingCollector& findings) {
  std::vector<bool> remaining = operators_between_integers(graph);
  std::vector<bool> crossed(graph.tensors.size());
  for (int op = 0; op < std::ssize(remaining); ++op) {
    if (!remaining[op]) continue;
    const std::vector<int> island = take_island(graph, op, remaining, crossed);
    findings.add(kFloatIsland, {subgraph, op},
                 fmt::format("{} in float between DEQUANTIZE and QUANTIZE: {} at {}.",
                             counted(island.size(), "operator"), operator_names_text(graph, island),
                             node_list_text(island)));
  }
}

}  // namespace litelens
