#pragma once

#include <vector>

#include "core/analysis/targets/delegate/delegate.h"
#include "core/analysis/targets/delegate/partition.h"

namespace litelens {

// One operator, judged before any partition is formed.
struct GpuJudgement {
  GpuSupport support = GpuSupport::Supported;
  Shared<TargetWarning> warning;
  bool is_dynamic = false;  // Stops the delegate wherever the operator is placed.
  bool is_shape_arithmetic = false;
  GpuSupport once_mended = GpuSupport::Supported;  // After its warning's fix.
};

// By operator index.
std::vector<GpuJudgement> judge_operators(const JudgedGraph& judged, const Delegate& delegate,
                                          const Progress& progress);

}  // namespace litelens
