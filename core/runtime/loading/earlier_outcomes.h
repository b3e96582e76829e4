#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/kernels/kernel.h"

namespace litelens {

// The shapes that kernels announced in the rehearsal of one subgraph. A large graph repeats a few
// nodes, and ending a kernel by an exception costs several times all else that is done for one.
class EarlierOutcomes {
 public:
  // If a kernel has passed a node that it cannot tell from this one, announces the same results.
  bool replay(const Node& node);

  // For the node that replay() has just turned down, once its kernel has passed it.
  void record(const Node& node);

 private:
  bool describe(const Node& node);

  std::vector<std::int64_t> description_;  // Empty for a node that is like no other.
  std::map<std::vector<std::int64_t>, std::vector<std::optional<Shape>>> outcomes_;
};

}  // namespace litelens
