#pragma once

#include "core/analysis/health/finding.h"
#include "core/analysis/targets/target.h"
#include "core/base/progress.h"
#include "core/model/model.h"

// These give each finding that an edit would mend that edit, and add the command to its advice.
namespace litelens {

// For findings on mixed ranges in a final CONCATENATION.
void offer_split(const Model& model, Findings& findings);

// For the findings of one target. It tries the edit, but runs no model.
void offer_target_fixes(const ModelPtr& model, const Target& target, Findings& findings,
                        const Progress& progress = {});

}  // namespace litelens
