#pragma once

#include "core/analysis/health/finding.h"
#include "core/analysis/targets/verdict.h"
#include "core/base/progress.h"
#include "core/model/model.h"
#include "core/profile/profile.h"

// Each function returns its findings with the worst first; merge_findings() joins them.
namespace litelens {

// Reads no weights.
Findings check_structure(const Model& model, const Progress& progress = {});

// Reads every weight once.
Findings check_weights(const Model& model, const Progress& progress = {});

// Fails if a row names a tensor that the subgraph lacks.
Findings check_profile(const Model& model, const Profile& profile);

// The verdict's warnings, grouped by rule, and a note on where the operators run.
Findings target_findings(const Model& model, const Verdict& verdict);

}  // namespace litelens
