#include "core/analysis/targets/delegate/best_fix.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace litelens {
namespace {

// Each trial walks the graph, and a file can hold any number of custom operators' names.
constexpr std::size_t kMostGpuChanges = 32;

std::vector<int> joined_changes(std::span<const std::vector<int>> changes) {
  std::vector<int> all;
  for (const auto& change : changes) all.insert(all.end(), change.begin(), change.end());
  return all;
}

std::pair<std::uint64_t, int> trial_score(const Trial& trial) {
  return {trial.macs(), trial.operators()};
}

}  // namespace

Trials::Trials(const Subgraph& graph, std::span<const GpuJudgement> judgements,
               std::vector<std::uint64_t> macs)
    : graph_(graph), judgements_(judgements), partitioner_(graph, std::move(macs)) {
  support_.reserve(judgements.size());
  for (const GpuJudgement& judgement : judgements) {
    if (judgement.warning && judgement.warning->effect == Effect::Whole) {
      fatal_.push_back(static_cast<int>(support_.size()));
    }
    support_.push_back(judgement.support);
  }
}

Trial Trials::attempt(std::span<const int> mended) const {
  std::vector<GpuSupport> support = support_;
  std::vector<bool> is_mended(support.size());
  for (const int op : mended) {
    support[op] = judgements_[op].once_mended;
    is_mended[op] = true;
  }
  Trial trial{partitioner_.largest(support), {}};
  for (const int op : fatal_) {
    if (is_mended[op]) continue;
    // The delegate parses only the operators that it takes.
    if (judgements_[op].is_dynamic || std::ranges::binary_search(trial.largest.operators, op)) {
      trial.blockers.push_back(op);
    }
  }
  return trial;
}

std::vector<Trials::Change> Trials::changes() const {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> position_of;
  std::vector<Change> changes;
  for (int op = 0; op < std::ssize(judgements_); ++op) {
    const GpuJudgement& judgement = judgements_[op];
    if (!judgement.warning || judgement.warning->effect == Effect::Wrong) continue;
    if (judgement.warning->effect == Effect::Node && judgement.once_mended == GpuSupport::Refused) {
      continue;
    }
    // Fixing the dimensions mends operators of many kinds at once.
    std::string_view kind;
    if (!judgement.is_shape_arithmetic) kind = graph_.operators[op].name;
    const auto [entry, is_new] =
        position_of.try_emplace({judgement.warning->fix, kind}, changes.size());
    if (is_new) changes.emplace_back();
    changes[entry->second].push_back(op);
  }
  if (changes.size() > kMostGpuChanges) changes.resize(kMostGpuChanges);
  return changes;
}

GpuFix Trials::fix_of(std::span<const Change> changes, const Trial& now) const {
  const Trial after = attempt(joined_changes(changes));
  GpuFix fix{.gpu_operators = after.operators(),
             .gpu_macs = after.macs(),
             .changes = static_cast<int>(changes.size())};
  // Only those of a change's operators are named that make the difference.
  const auto matters = [&](int op) {
    return std::ranges::binary_search(after.largest.operators, op) ||
           std::ranges::binary_search(now.blockers, op);
  };
  std::set<std::string_view> told;
  for (const Change& change : changes) {
    const bool any_matters = std::ranges::any_of(change, matters);
    std::ranges::copy_if(change, std::back_inserter(fix.operators),
                         [&](int op) { return !any_matters || matters(op); });
    const std::string& advice = judgements_[change[0]].warning->fix;
    if (told.insert(advice).second) fix.advice += (fix.advice.empty() ? "" : " ") + advice;
  }
  std::ranges::sort(fix.operators);
  return fix;
}

std::optional<GpuFix> Trials::best_single_fix(const std::vector<Change>& changes, const Trial& now,
                                              const Progress& progress) const {
  const Change* best = nullptr;
  auto to_beat = trial_score(now);
  for (const Change& change : changes) {
    progress.check();
    const auto score = trial_score(attempt(change));
    if (score <= to_beat) continue;
    to_beat = score;
    best = &change;
  }
  if (best == nullptr) return std::nullopt;
  return fix_of({best, 1}, now);
}

// Makes every change, then takes back each that the gain does not depend on.
std::optional<GpuFix> Trials::joint_fix(std::vector<Change> changes, const Trial& now,
                                        const Progress& progress) const {
  auto goal = trial_score(attempt(joined_changes(changes)));
  if (goal <= trial_score(now)) return std::nullopt;
  // No change is asked for that only adds operators without MACs.
  if (goal.first > now.macs()) goal.second = 0;
  for (std::size_t i = changes.size(); i-- > 0;) {
    progress.check();
    Change taken_back = std::exchange(changes[i], {});
    if (trial_score(attempt(joined_changes(changes))) < goal) changes[i] = std::move(taken_back);
  }
  std::erase_if(changes, [](const Change& change) { return change.empty(); });
  return fix_of(changes, now);
}

std::optional<GpuFix> Trials::best_fix(const Trial& now, const Progress& progress) const {
  const std::vector<Change> all = changes();
  std::optional<GpuFix> single = best_single_fix(all, now, progress);
  if (all.size() < 2 || (single && single->gpu_macs > now.macs())) return single;
  std::optional<GpuFix> joint = joint_fix(all, now, progress);
  return joint && (!single || joint->gpu_macs > single->gpu_macs) ? joint : single;
}

}  // namespace litelens
