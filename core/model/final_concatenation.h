#pragma once

#include <optional>
#include <vector>

#include "core/model/model.h"

namespace litelens {

// A CONCATENATION whose result is a graph output, as it is or converted.
struct FinalConcatenation {
  int op = 0;
  std::size_t axis = 0;
  std::vector<int> conversions;  // The operators after it, in order.
};

std::optional<FinalConcatenation> final_concatenation(const Subgraph& graph, int output);

}  // namespace litelens
