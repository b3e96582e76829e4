#pragma once

#include <functional>
#include <optional>

#include "core/analysis/health/health_check.h"

namespace litelens {

struct ValueRange {
  double min = 0;
  double max = 0;

  // A quantized range always takes in zero.
  double span() const { return std::max(max, 0.0) - std::min(min, 0.0); }
};

// Reports a CONCATENATION in which an input spans only a few steps of the result's scale. A float
// result has the steps that int8 would give it. `range_of` tells an input's range, if it is known.
void check_concatenation(const Subgraph& graph, Place place, const HealthCheck& check,
                         const ValueRange& result,
                         const std::function<std::optional<ValueRange>(int tensor)>& range_of,
                         FindingCollector& findings);

// What a tensor with one scale can hold.
ValueRange quantized_range(const Tensor& tensor);

}  // namespace litelens
