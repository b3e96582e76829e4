#pragma once

#include "core/analysis/targets/rule_table.h"

namespace litelens {

// In the delegate's order: implementation, version, the operator's own checks, ranks and types,
// then what fails while it starts.
const RuleTable& gpu_rules();

// The delegate implements the operators that have a "gpu-version" rule.
bool gpu_implements(const Operator& op);

}  // namespace litelens
