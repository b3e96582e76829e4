#pragma once

#include <string>
#include <vector>

#include "core/model/model.h"

namespace litelens {

// What the runtime knows of one operator's shapes before it runs.
struct ShapeKnowledge {
  // Why the size of its result is known only while running, as the rest of a sentence that begins
  // with its name. Empty if the size is known before.
  std::string dynamic;

  // It computes or consumes a SHAPE's result, which would be a constant with fixed dimensions.
  bool is_shape_arithmetic = false;
};

// By operator index.
std::vector<ShapeKnowledge> shape_knowledge(const Subgraph& graph);

}  // namespace litelens
