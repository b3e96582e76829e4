#pragma once

#include "core/analysis/targets/delegate/delegate.h"

namespace litelens {

// Writes the headline, and sentences on the outcome, the stranded operators and the best fix.
void describe_delegation(const Subgraph& graph, const Delegate& delegate, SubgraphVerdict& verdict);

}  // namespace litelens
