#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/compare/node_comparison.h"
#include "ui/compare/alignment.h"
#include "ui/graph/scene.h"

namespace litelens::ui {

// The sides of a comparison, as indices.
inline constexpr int kReferenceSide = 0;
inline constexpr int kCandidateSide = 1;

using NodePairsPtr = std::shared_ptr<const std::vector<NodePair>>;

// One of a comparison's pairs of graphs, laid out. It is made on a worker thread, and immutable.
struct TwinScenes {
  // `pairs` are worked out if they are null. `request` lacks only a model and a subgraph.
  TwinScenes(ComparisonPtr comparison, NodePairsPtr pairs, int graph, SceneRequest request,
             const Progress& progress);

  struct Side {
    ScenePtr scene;
    std::vector<int> pair_of_node;
    std::vector<int> node_of_pair;  // kNone where this graph lacks it.
    Alignment to_other;
  };

  ComparisonPtr comparison;
  NodePairsPtr pairs;  // Of all the comparison's graphs.
  int graph;
  std::array<Side, 2> sides;
};

using TwinScenesPtr = std::shared_ptr<const TwinScenes>;

}  // namespace litelens::ui
