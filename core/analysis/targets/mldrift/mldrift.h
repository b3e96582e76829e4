#pragma once

#include "core/analysis/targets/rule_table.h"
#include "core/analysis/targets/target.h"

// ML Drift, the GPU accelerator behind LiteRT 2's CompiledModel.
namespace litelens {

// Every subgraph of its verdicts has a delegation.
const Target& mldrift_target();

// Unlike the classic delegate it asks nearly everything before it takes an operator, so what it
// cannot do stays on the CPU.
const RuleTable& mldrift_rules();

}  // namespace litelens
