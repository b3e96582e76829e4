#include "core/model/final_concatenation.h"

#include <algorithm>

#include "core/model/operator_table.h"

namespace litelens {

std::optional<FinalConcatenation> final_concatenation(const Subgraph& graph, int output) {
  constexpr std::size_t kMostConversions = 4;  // Also ends a damaged file's cycles.
  std::vector<int> conversions;
  for (int tensor = output; tensor != kNone && conversions.size() <= kMostConversions;) {
    const int producer = graph.tensors[tensor].producer;
    if (producer == kNone) break;
    const Operator& op = graph.operators[producer];
    if (has_trait(op, Trait::Converts)) {
      conversions.insert(conversions.begin(), producer);
      tensor = op.input(0);
      continue;
    }
    if (op.code != Op::CONCATENATION || op.inputs.size() < 2) break;
    const auto rank = std::ssize(graph.tensors[tensor].shape);
    const std::int64_t axis = op.options["axis"].integer();
    const auto fits = [&](int part) {
      return part != kNone && std::ssize(graph.tensors[part].shape) == rank;
    };
    if (axis < -rank || axis >= rank || !std::ranges::all_of(op.inputs, fits)) break;
    return {{producer, static_cast<std::size_t>((axis + rank) % rank), std::move(conversions)}};
  }
  return std::nullopt;
}

}  // namespace litelens
