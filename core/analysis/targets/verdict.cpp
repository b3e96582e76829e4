#include "core/analysis/targets/verdict.h"

#include <algorithm>

namespace litelens {

bool Verdict::has_warnings() const {
  const auto has_warned_node = [](const SubgraphVerdict& subgraph) {
    return std::ranges::any_of(subgraph.nodes,
                               [](const NodeVerdict& node) { return node.warning.has_value(); });
  };
  return std::ranges::any_of(subgraphs, has_warned_node) ||
         std::ranges::any_of(model_warnings, [](const ModelWarning& entry) {
           return entry.warning.effect != Effect::Note;
         });
}

}  // namespace litelens
