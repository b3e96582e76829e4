#pragma once

#include <memory>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

// A subgraph with the shapes that the runtime works out, where the file has none or has a 1 in the
// place of an open dimension.
struct ReshapedGraph {
  const Subgraph* graph = nullptr;  // The model's own, or `copy`.
  std::shared_ptr<Subgraph> copy;
  std::vector<bool> is_worked_out;  // By tensor.
};

// By subgraph index.
std::vector<ReshapedGraph> with_runtime_shapes(const Model& model, const Progress& progress);

}  // namespace litelens
