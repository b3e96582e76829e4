#pragma once

#include <string>

#include "core/analysis/health/finding.h"
#include "core/model/model.h"

namespace litelens {

std::size_t count_findings(const Findings& findings, Severity severity);

// "1 error, 2 warnings, 1 note", or "No problems found".
std::string findings_summary(const Findings& findings);

// The sentence that ends the advice of a finding with a fix, with the space before it.
std::string fix_sentence(const Model& model, const EditRequest& fix);

// For a reader who is not at a command line.
std::string advice_without_command(const Model& model, const Finding& finding);

// Whole lines: the title, at most `listed` occurrences, and the advice.
std::string finding_text(const Model& model, const Finding& finding, std::size_t listed);

}  // namespace litelens
