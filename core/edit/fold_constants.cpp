#include "core/edit/fold_constants.h"

#include <algorithm>

#include "core/runtime/single_operator.h"

namespace litelens {
namespace {

bool fits_a_buffer(const Array& value) { return value.size() > 0 && type_bits(value.type()) >= 8; }

}  // namespace

bool become_constant(GraphDraft& draft, int tensor, const Array& value) {
  if (!fits_a_buffer(value)) return false;
  draft.set_bytes(tensor, value.type(), value.bytes());
  draft.change_tensor(tensor).shape = value.shape();
  draft.change_tensor(tensor).has_shape = true;
  return true;
}

int fold_constants(const Model& source, GraphDraft& draft,
                   const std::function<bool(int op)>& wanted, const Progress& progress) {
  const Subgraph& graph = draft.graph();
  const std::set<int> ends = [&] {
    std::set<int> tensors(graph.inputs.begin(), graph.inputs.end());
    tensors.insert(graph.outputs.begin(), graph.outputs.end());
    return tensors;
  }();
  const auto is_end = [&](int tensor) { return ends.contains(tensor); };
  const auto is_known = [&](int input) {
    return input == kNone || (graph.tensors[input].is_constant() && !is_end(input));
  };
  int folded = 0;
  for (int index = 0; index < draft.operator_count(); ++index) {
    progress.check();
    const Operator& op = draft.op(index);
    if (op.is_custom() || op.outputs.empty() || !std::ranges::all_of(op.inputs, is_known) ||
        std::ranges::any_of(op.outputs, is_end) || !can_run_alone(graph, op) || !wanted(index)) {
      continue;
    }
    SingleOperator single(source, graph, index, progress.stop);
    const std::vector<Array> results = single.run();
    if (!std::ranges::all_of(results, fits_a_buffer)) continue;
    for (std::size_t i = 0; i < results.size(); ++i) {
      become_constant(draft, op.outputs[i], results[i]);
    }
    draft.remove(index);
    ++folded;
  }
  draft.settle();
  return folded;
}

}  // namespace litelens
