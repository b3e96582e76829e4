#pragma once

#include "app/commands/common/json.h"
#include "core/compare/output_error.h"

namespace litelens {

// `step` is the candidate's scale, or 0.
Json error_json(const ErrorSums& error, double step = 0);

// "holds_classes", "parts" and "needs_split".
void add_output_fields(Json& row, const OutputMeaning& meaning, const OutputSums& sums);

}  // namespace litelens
