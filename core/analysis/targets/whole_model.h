#pragma once

#include "core/analysis/targets/rule_table.h"
#include "core/analysis/targets/verdict.h"
#include "core/base/progress.h"

namespace litelens {

// For a target that runs all of a model or none of it, so that every refusal has Effect::Whole.
// Fills in `subgraphs` and `runs`. The model warnings that are there already count too.
void judge_whole_model(const Model& model, const RuleTable& rules, const Progress& progress,
                       Verdict& verdict);

}  // namespace litelens
