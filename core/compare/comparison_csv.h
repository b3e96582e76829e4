#pragma once

#include <string>

#include "core/compare/measurement.h"

namespace litelens {

// One table with a header: activations by rank, weights, changes, then what is unpaired.
// `measurement` may be null.
std::string comparison_csv(const Comparison& comparison, const Measurement* measurement);

}  // namespace litelens
