#pragma once

#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/compare/layer_graph.h"
#include "core/compare/pairing.h"

namespace litelens {

struct LayerMatch {
  std::vector<int> reference_of;  // By the candidate's operator; kNone without a partner.

  // Whether enough layers agree in kind, and in weights or name, for one model to stem from the
  // other.
  bool is_related = false;
};

// Pairs layers by their neighbours, names, weights and shapes, the surest first. Takes time linear
// in the graphs.
LayerMatch match_layers(const LayerGraph& reference, const LayerGraph& candidate,
                        std::span<const TensorPair> inputs, const Progress& progress);

}  // namespace litelens
