#pragma once

#include "core/compare/comparison.h"

namespace litelens {

// In type, shape and quantization, without places.
std::vector<Change> tensor_changes(const Tensor& a, const Tensor& b);

// Operators first, then tensors.
std::vector<Change> find_changes(const Model& reference, const Model& candidate,
                                 const GraphPairing& pairing);

}  // namespace litelens
