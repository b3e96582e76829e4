#pragma once

#include "core/base/progress.h"
#include "core/quantize/integer_choice.h"

// The schemes that change only the weights. Each returns, by operator as they were, why it keeps
// float32 weights.
namespace litelens {

// int8 weights that the layers read directly.
FloatCauses quantize_dynamic_range(GraphDraft& draft, const std::set<int>& keep_float,
                                   const Progress& progress);

FloatCauses halve_weights(GraphDraft& draft, const std::set<int>& keep_float,
                          const Progress& progress);

}  // namespace litelens
