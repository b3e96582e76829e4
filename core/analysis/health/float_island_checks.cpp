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

constexpr HealthCheck kFloatEnd{
    "float-end", Severity::Note, "Operators left in float at the ends of an integer model",
    "An integer-only accelerator hands these back to the CPU. Replace them by operators with "
    "integer kernels, or leave them out of the model and do their work in the app."};

bool any_marked(const std::vector<int>& tensors, const std::vector<bool>& marks) {
  return std::ranges::any_of(tensors, [&](int tensor) { return tensor != kNone && marks[tensor]; });
}

bool is_float_activation(const Tensor& tensor) {
  return tensor.is_activation && (is_float(tensor.type) || is_complex(tensor.type));
}

// By operator: whether it works on floats that come from a DEQUANTIZE of an activation.
std::vector<bool> operators_after_integers(const Subgraph& graph) {
  std::vector<bool> from_integers(graph.tensors.size());
  std::vector<bool> after;
  for (const Operator& op : graph.operators) {
    const bool leaves = op.code == Op::DEQUANTIZE && op.input(0) != kNone &&
                        graph.tensors[op.inputs[0]].is_activation &&
                        is_integer(graph.tensors[op.inputs[0]].type);
    after.push_back(op.code != Op::QUANTIZE && any_marked(op.inputs, from_integers));
    if (!leaves && !after.back()) continue;
    for (const int tensor : op.outputs) {
      from_integers[tensor] = is_float_activation(graph.tensors[tensor]);
    }
  }
  return after;
}

// By operator: whether it gives floats that lead to a QUANTIZE.
std::vector<bool> operators_before_integers(const Subgraph& graph) {
  std::vector<bool> to_integers(graph.tensors.size());
  std::vector<bool> before(graph.operators.size());
  for (std::size_t index = graph.operators.size(); index-- > 0;) {
    const Operator& op = graph.operators[index];
    before[index] = op.code != Op::DEQUANTIZE && any_marked(op.outputs, to_integers);
    if (op.code != Op::QUANTIZE && !before[index]) continue;
    for (const int tensor : op.inputs) {
      if (tensor != kNone) to_integers[tensor] = is_float_activation(graph.tensors[tensor]);
    }
  }
  return before;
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
  const std::vector<bool> after = operators_after_integers(graph);
  const std::vector<bool> before = operators_before_integers(graph);
  const auto report = [&](const HealthCheck& check, std::pair<bool, bool> sides,
                          std::string_view where) {
    std::vector<bool> remaining;
    for (std::size_t op = 0; op < after.size(); ++op) {
      // A custom operator at an end, such as a detector's last step, has no integer form.
      const bool counts = &check == &kFloatIsland || !graph.operators[op].is_custom();
      remaining.push_back(counts && after[op] == sides.first && before[op] == sides.second);
    }
    std::vector<bool> crossed(graph.tensors.size());
    for (int op = 0; op < std::ssize(remaining); ++op) {
      if (!remaining[op]) continue;
      const std::vector<int> island = take_island(graph, op, remaining, crossed);
      findings.add(check, {subgraph, op},
                   fmt::format("{} in float {}: {} at {}.", counted(island.size(), "operator"),
                               where, operator_names_text(graph, island), node_list_text(island)));
    }
  };
  report(kFloatIsland, {true, true}, "between DEQUANTIZE and QUANTIZE");
  report(kFloatEnd, {false, true}, "before QUANTIZE");
  report(kFloatEnd, {true, false}, "after DEQUANTIZE");
}

}  // namespace litelens
