#pragma once

#include "core/compare/comparison.h"

namespace litelens {

// Operators first, then tensors.
std::vector<Change> find_changes(const Model& reference, const Model& candidate,
                                 const GraphPairing& pairing);

}  // namespace litelens
