#pragma once

#include "core/analysis/targets/operands.h"
#include "core/analysis/targets/verdict.h"

namespace litelens {

inline constexpr std::string_view kOpenClOperatorRule = "gpu-opencl-operator";

// What depends on the classic delegate's back end and options.
void add_gpu_remarks(const JudgedGraph& judged, SubgraphVerdict& verdict);

}  // namespace litelens
