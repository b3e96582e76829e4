#pragma once

#include <map>
#include <vector>

#include "core/runtime/loading/rehearsal.h"

namespace litelens {

// The shapes that kernels announced in the rehearsal of one subgraph. A large graph repeats a few
// nodes, and showing one to its kernel costs several times all else that is done for it.
class EarlierOutcomes {
 public:
  struct Outcome {
    int op = 0;              // The first of its kind.
    RehearsedShapes shapes;  // By output.
  };

  // Null unless a kernel has passed a node that it cannot tell from this one. No input may be a
  // computed value, since only a constant's values are told by its index.
  const Outcome* find(const Subgraph& graph, const Operator& op, const RehearsedShapes& shapes);

  // For the node that find() has just turned down, once its kernel has passed it.
  void record(int op, const Node& node, RehearsedShape::Varies varies);

 private:
  std::vector<std::int64_t> description_;  // Empty for a node that is like no other.
  std::map<std::vector<std::int64_t>, Outcome> outcomes_;
};

}  // namespace litelens
