#pragma once

#include "core/saved/analysis.h"

namespace litelens {

// What the file holds, and what became of its models.
void print_analysis_text(const SavedAnalysis& saved, const OpenedAnalysis& opened);
void print_analysis_json(const SavedAnalysis& saved, const OpenedAnalysis& opened);

}  // namespace litelens
