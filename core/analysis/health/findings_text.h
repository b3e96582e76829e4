#pragma once

#include <string>

#include "core/analysis/health/finding.h"
#include "core/model/model.h"

namespace litelens {

std::size_t count_findings(const Findings& findings, Severity severity);

// "1 error, 2 warnings, 1 note", or "No problems found".
std::string findings_summary(const Findings& findings);

// Whole lines: the title, at most `listed` occurrences, and the advice.
std::string finding_text(const Model& model, const Finding& finding, std::size_t listed);

}  // namespace litelens
