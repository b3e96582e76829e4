#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/analysis/targets/delegate/partition.h"
#include "core/base/progress.h"

namespace litelens {

// One operator, judged alone.
struct GpuJudgement {
  GpuSupport support = GpuSupport::Supported;
  std::optional<TargetWarning> warning;
  bool is_dynamic = false;  // Stops the delegate wherever the operator is placed.
  bool is_shape_arithmetic = false;
};

struct Trial {
  std::vector<GpuPartition> partitions;
  std::vector<int> blockers;  // The operators that stop the delegate, ascending.

  bool runs() const { return blockers.empty() && !partitions.empty(); }
  int operators() const { return runs() ? static_cast<int>(partitions[0].operators.size()) : 0; }
  std::uint64_t macs() const { return runs() ? partitions[0].macs : 0; }
};

// What the delegate takes if the `mended` operators pass every rule.
Trial delegate_to_gpu(const Subgraph& graph, std::span<const GpuJudgement> judgements,
                      std::span<const std::uint64_t> macs, std::span<const int> mended = {});

// Tries each kind of change on all the operators that call for it. Nothing if none wins anything.
std::optional<GpuFix> best_gpu_fix(const Subgraph& graph, std::span<const GpuJudgement> judgements,
                                   std::span<const std::uint64_t> macs, const Trial& now,
                                   const Progress& progress);

}  // namespace litelens
