#pragma once

#include <cstdint>
#include <span>

#include "core/analysis/gpu/gpu_verdict.h"
#include "core/analysis/health/finding.h"
#include "core/base/progress.h"
#include "core/model/model.h"

// Each function returns its findings with the worst first; merge_findings() joins them.
namespace litelens {

// Reads no weights.
Findings check_structure(const Model& model, const Progress& progress = {});

// Reads every weight once.
Findings check_weights(const Model& model, const Progress& progress = {});

// One tensor's row of a profile: equal bins over [min, max].
struct ProfiledTensor {
  int tensor = 0;
  double min = 0;
  double max = 0;
  std::span<const std::uint64_t> counts;
};

// Fails if a row names a tensor that the subgraph lacks.
Findings check_profile(const Model& model, int subgraph, std::span<const ProfiledTensor> profile);

// The verdict's warnings, grouped by rule, and a note for each subgraph's placement.
Findings gpu_findings(const Model& model, const GpuVerdict& verdict);

}  // namespace litelens
