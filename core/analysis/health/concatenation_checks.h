#pragma once

#include <functional>
#include <optional>

#include "core/analysis/health/health_check.h"

namespace litelens {

inline constexpr std::string_view kMixedRangesId = "concat-ranges";

// Reports a CONCATENATION in which an input spans only a few steps of the result's scale. A float
// result has the steps that int8 would give it. `range_of` tells an input's range, if it is known.
void check_concatenation(const Subgraph& graph, Place place, const HealthCheck& check,
                         const ValueRange& result,
                         const std::function<std::optional<ValueRange>(int tensor)>& range_of,
                         FindingCollector& findings);

}  // namespace litelens
