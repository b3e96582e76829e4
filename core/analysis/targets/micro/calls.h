#pragma once

#include <vector>

#include "core/model/model.h"

namespace litelens::micro {

// The runtime's planner walks a subgraph once for each call of it, so a small file can ask for any
// amount of work. This bounds the tensors that such a walk meets again.
inline constexpr std::uint64_t kMostRepeatedVisits = 4'000'000;

// How control flow leads on from the main subgraph.
struct CallSurvey {
  std::vector<bool> reached;  // By subgraph.
  bool is_endless = false;    // A subgraph calls itself.
  bool is_too_large = false;  // Past kMostRepeatedVisits or limits::kSubgraphDepth.
};

CallSurvey survey_calls(const Model& model);

}  // namespace litelens::micro
