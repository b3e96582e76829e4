#pragma once

#include "core/model/saturation.h"
#include "core/quantize/calibration.h"

namespace litelens {

// Tensors that get one range.
struct RangeNeed {
  std::vector<int> tensors;
  ValueRange seen;                  // With zero, and with the constants that share the scale.
  ValueRange kept;                  // What must not be clipped.
  ValueRange matters = kAllValues;  // Values beyond it cannot occur, or count as its ends do.
};

// What an operator's result depends on: lower and higher inputs give the same as these.
ValueRange inputs_that_matter(const Operator& op, const Calibration& calibration, Type type);

// The range with the least squared error from rounding and clipping together. It counts on samples
// to come that pass the extremes of those seen, so a small tensor's range grows.
ValueRange least_error_range(const RangeNeed& need, const Calibration& calibration, Type type);

}  // namespace litelens
