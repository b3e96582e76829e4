#pragma once

#include "core/quantize/integer_plan.h"

namespace litelens {

// Takes some of the samples through the float graph one operator at a time, twice: exactly, and
// rounded as the plan says. Each layer is fitted when its turn comes, so that it makes up for the
// errors of those before it. Fills in plan.fitted, but not past an operator that cannot run alone.
void fit_layers_in_order(const ModelPtr& model, const Calibration& calibration,
                         const SampleSet& set, IntegerPlan& plan);

}  // namespace litelens
