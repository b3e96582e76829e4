#pragma once

#include <Qt>
#include <vector>

#include "ui/graph/scene.h"

namespace litelens::ui {

// Steps from node to node by the arrow keys. With the flow or against it, a step follows a wire,
// the straightest one first. Across the flow it tries the other choices of the last such step, and
// then whatever stands beside the node.
class Walker {
 public:
  // `key` is an arrow, Home or End. Returns kNone where there is no way on.
  int step(const Scene& scene, int node, Qt::Key key);

  // From a tensor to its producer, or to its users.
  int step_from_tensor(const Scene& scene, int tensor, Qt::Key key);

  void forget() { choices_.clear(); }

 private:
  int choose(const Scene& scene, int from, std::vector<int> nodes);
  int step_along(const Scene& scene, int node, bool forward);
  int step_across(const Scene& scene, int node, bool onward) const;

  std::vector<int> choices_;  // In the order in which they stand.
};

}  // namespace litelens::ui
