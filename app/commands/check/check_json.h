#pragma once

#include <optional>

#include "core/analysis/gpu/gpu_verdict.h"
#include "core/analysis/health/finding.h"

namespace litelens {

void print_check_json(const Model& model, const Findings& findings,
                      const std::optional<GpuVerdict>& verdict, bool passed);

}  // namespace litelens
