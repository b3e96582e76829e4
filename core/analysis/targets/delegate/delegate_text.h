#pragma once

#include "core/analysis/targets/operands.h"
#include "core/analysis/targets/verdict.h"

namespace litelens {

// Writes the headline, and sentences on the outcome, the stranded operators and the best fix.
void describe_delegation(const JudgedGraph& judged, SubgraphVerdict& verdict);

}  // namespace litelens
