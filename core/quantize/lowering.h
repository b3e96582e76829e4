#pragma once

#include "core/quantize/integer_plan.h"

namespace litelens {

// Carries the plan out. The inputs and outputs keep their numbers and stay float. With
// `integer_ends`, each is converted at once even where its neighbour is float, so that
// set_end_types() finds a scale.
void lower_to_integers(GraphDraft& draft, const IntegerPlan& plan, bool integer_ends,
                       const Progress& progress);

}  // namespace litelens
