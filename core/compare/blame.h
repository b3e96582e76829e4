#pragma once

#include "core/compare/measurement.h"

namespace litelens {

// Fills in each row's cause, and the ranking.
//
// A badly scaled tensor also spoils the own error of the layers that read it, since even exact
// input must pass through that scale, and often more than that of the layer that wrote it. Such
// error is charged to the tensor, so that the layer to mend ranks first.
void rank_by_blame(const Comparison& comparison, Measurement& measurement);

}  // namespace litelens
