#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/analysis/targets/delegate/judgement.h"
#include "core/base/progress.h"

namespace litelens {

struct Trial {
  GpuPartition largest;
  std::vector<int> blockers;  // The operators that stop the delegate, ascending.

  bool runs() const { return blockers.empty(); }
  int operators() const { return runs() ? static_cast<int>(largest.operators.size()) : 0; }
  std::uint64_t macs() const { return runs() ? largest.macs : 0; }
};

// Tries a subgraph on the delegate, as it is and with some operators mended.
class Trials {
 public:
  Trials(const Subgraph& graph, std::span<const GpuJudgement> judgements,
         std::vector<std::uint64_t> macs);

  std::vector<GpuPartition> partitions() const { return partitioner_.partitions(support_); }
  Trial attempt(std::span<const int> mended = {}) const;

  // The kind of change that wins the most, on all the operators that call for it. Where no single
  // kind wins any MACs, the kinds that do so together. Nothing if nothing can be won.
  std::optional<GpuFix> best_fix(const Trial& now, const Progress& progress) const;

 private:
  using Change = std::vector<int>;  // The operators that one piece of advice mends.

  std::vector<Change> changes() const;
  std::optional<GpuFix> best_single_fix(const std::vector<Change>& changes, const Trial& now,
                                        const Progress& progress) const;
  std::optional<GpuFix> joint_fix(std::vector<Change> changes, const Trial& now,
                                  const Progress& progress) const;
  GpuFix fix_of(std::span<const Change> changes, const Trial& now) const;

  const Subgraph& graph_;
  std::span<const GpuJudgement> judgements_;
  Partitioner partitioner_;
  std::vector<GpuSupport> support_;
  std::vector<int> fatal_;  // Those with Effect::Whole, ascending.
};

}  // namespace litelens
