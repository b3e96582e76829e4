#include "core/analysis/targets/delegate/best_fix.h"

#include <algorithm>
#include <map>

namespace litelens {
namespace {

// Each trial walks the graph, and a file can hold any number of custom operators' names.
constexpr std::size_t kMostGpuFixTrials = 64;

std::vector<std::vector<int>> gpu_fix_candidates(const Subgraph& graph,
                                                 std::span<const GpuJudgement> judgements) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> position_of;
  std::vector<std::vector<int>> candidates;
  for (std::size_t op = 0; op < judgements.size(); ++op) {
    const GpuJudgement& judgement = judgements[op];
    if (!judgement.warning) continue;
    // Fixing the dimensions mends operators of many kinds at once.
    std::string_view kind;
    if (!judgement.is_shape_arithmetic) kind = graph.operators[op].name;
    const auto [entry, is_new] =
        position_of.try_emplace({judgement.warning->fix, kind}, candidates.size());
    if (is_new) candidates.emplace_back();
    candidates[entry->second].push_back(static_cast<int>(op));
  }
  if (candidates.size() > kMostGpuFixTrials) candidates.resize(kMostGpuFixTrials);
  return candidates;
}

// Those of the mended operators that make the difference.
std::vector<int> operators_worth_mending(const std::vector<int>& mended, const Trial& now,
                                         const Trial& after) {
  std::vector<int> result;
  std::ranges::copy_if(mended, std::back_inserter(result), [&](int op) {
    return std::ranges::binary_search(after.partitions[0].operators, op) ||
           std::ranges::binary_search(now.blockers, op);
  });
  return result.empty() ? mended : result;
}

}  // namespace

Trial delegate_to_gpu(const Subgraph& graph, std::span<const GpuJudgement> judgements,
                      std::span<const std::uint64_t> macs, std::span<const int> mended) {
  std::vector<GpuSupport> support;
  support.reserve(judgements.size());
  for (const GpuJudgement& judgement : judgements) support.push_back(judgement.support);
  for (const int op : mended) support[op] = GpuSupport::Supported;

  Trial delegation{gpu_partitions(graph, support, macs), {}};
  for (int op = 0; op < std::ssize(judgements); ++op) {
    const GpuJudgement& judgement = judgements[op];
    if (!judgement.warning || judgement.warning->effect != Effect::Whole) continue;
    if (std::ranges::binary_search(mended, op)) continue;
    // The delegate parses only the operators that it takes.
    if (judgement.is_dynamic ||
        std::ranges::binary_search(delegation.partitions[0].operators, op)) {
      delegation.blockers.push_back(op);
    }
  }
  return delegation;
}

std::optional<GpuFix> best_gpu_fix(const Subgraph& graph, std::span<const GpuJudgement> judgements,
                                   std::span<const std::uint64_t> macs, const Trial& now,
                                   const Progress& progress) {
  std::optional<GpuFix> best;
  auto to_beat = std::pair(now.macs(), now.operators());
  for (const std::vector<int>& mended : gpu_fix_candidates(graph, judgements)) {
    progress.check();
    const Trial after = delegate_to_gpu(graph, judgements, macs, mended);
    const auto score = std::pair(after.macs(), after.operators());
    if (score <= to_beat) continue;
    to_beat = score;
    best = GpuFix{operators_worth_mending(mended, now, after), judgements[mended[0]].warning->fix,
                  after.operators(), after.macs()};
  }
  return best;
}

}  // namespace litelens
