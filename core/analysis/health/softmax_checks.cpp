#include <algorithm>

#include "core/analysis/health/health_check.h"

namespace litelens {
namespace {

constexpr HealthCheck kConstantAnswer{
    "softmax-of-one", Severity::Warning, "An output is a SOFTMAX over one value",
    "It is the same for every input. For two classes use a sigmoid on one unit, or a softmax on "
    "two; if the classes lie on another axis, transpose them to the end."};

constexpr HealthCheck kConstantSoftmax{
    "softmax-of-one", Severity::Note, "SOFTMAX over one value",
    "Its result does not depend on its input. That is usual for attention over one position; "
    "elsewhere, check which axis the softmax was meant for."};

}  // namespace

bool is_softmax_of_one(const Subgraph& graph, const Operator& op) {
  if ((op.code != Op::SOFTMAX && op.code != Op::LOG_SOFTMAX) || op.input(0) == kNone) return false;
  const Shape& shape = graph.tensors[op.inputs[0]].display_shape();
  return !shape.empty() && shape.back() == 1 && !op.outputs.empty();
}

void check_softmaxes(const Subgraph& graph, int subgraph, FindingCollector& findings) {
  std::vector<bool> is_answer(graph.tensors.size());
  for (const int output : graph.outputs) is_answer[output] = subgraph == 0;
  for (std::size_t index = graph.operators.size(); index-- > 0;) {
    const Operator& op = graph.operators[index];
    if (op.input(0) == kNone || op.outputs.empty() || !is_answer[op.outputs[0]]) continue;
    if (has_trait(op, Trait::Converts) || has_trait(op, Trait::Reshapes)) {
      is_answer[op.inputs[0]] = true;
    }
  }
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    if (!is_softmax_of_one(graph, op)) continue;
    findings.add(is_answer[op.outputs[0]] ? kConstantAnswer : kConstantSoftmax, {subgraph, index},
                 fmt::format("The last axis of {} has one value, so every result is {}.",
                             shape_text(graph.tensors[op.inputs[0]].display_shape()),
                             op.code == Op::SOFTMAX ? 1 : 0));
  }
}

}  // namespace litelens
