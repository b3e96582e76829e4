#pragma once

#include "core/analysis/targets/rule_table.h"
#include "core/analysis/targets/target.h"

namespace litelens {

// A target that takes the largest group of operators that it supports, and leaves the rest to the
// CPU.
struct Delegate {
  const Target& target;
  const RuleTable& rules;
};

// Every subgraph of the verdict has a delegation.
Verdict judge_delegate(const Model& model, const Delegate& delegate, const Progress& progress);

}  // namespace litelens
