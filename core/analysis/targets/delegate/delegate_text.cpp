#include "core/analysis/targets/delegate/delegate_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::size_t kListedPartitions = 6;

// Rounding never hides that something is left out, or that something is there.
std::string mac_share_text(std::uint64_t part, std::uint64_t total) {
  if (part == 0) return "0%";
  if (part == total) return "100%";
  const double percent = 100.0 * static_cast<double>(part) / static_cast<double>(total);
  if (percent < 0.1) return "under 0.1%";
  return percent > 99.9 ? "over 99.9%" : fmt::format("{:.1f}%", percent);
}

std::string gpu_work_text(const SubgraphVerdict& verdict, int operators, std::uint64_t macs) {
  std::string count =
      fmt::format("{} of {}", with_commas(operators), counted(verdict.nodes.size(), "operator"));
  if (verdict.delegation->total_macs == 0) return count;
  return fmt::format("{} and {} of the MACs", count,
                     mac_share_text(macs, verdict.delegation->total_macs));
}

std::string gpu_outcome_text(const Subgraph& graph, const SubgraphVerdict& verdict) {
  const std::string refused = named_nodes_text(graph, nodes_placed(verdict, Placement::Refused));
  switch (verdict.delegation->outcome) {
    case GpuOutcome::AllOnGpu:
      return {};
    case GpuOutcome::CpuHead:
      return fmt::format("Only a small head runs on the CPU, which costs little: {}.", refused);
    case GpuOutcome::CpuTail:
      return fmt::format("Only a small CPU tail follows, which costs little: {}.", refused);
    case GpuOutcome::CpuEnds:
      return fmt::format("Only a small head and tail run on the CPU, which costs little: {}.",
                         refused);
    case GpuOutcome::Cut:
      return fmt::format("{} by {}.",
                         verdict.delegation->partitions.size() > 1
                             ? "The work is cut in mid-graph"
                             : "Much of the work is kept on the CPU",
                         refused);
    case GpuOutcome::AllOnCpu:
      return fmt::format("No operator is supported: {}.", refused);
    case GpuOutcome::DelegateFails:
      break;
  }
  const auto blockers = nodes_with(verdict, Effect::Whole);
  if (blockers.empty()) return "The cause lies in another subgraph.";
  return fmt::format("It is stopped by {}.", named_nodes_text(graph, blockers));
}

void describe_gpu_partitions(const SubgraphVerdict& verdict, std::vector<std::string>& lines) {
  if (verdict.delegation->partitions.size() < 2 ||
      verdict.delegation->outcome == GpuOutcome::DelegateFails)
    return;
  const auto stranded = nodes_placed(verdict, Placement::Stranded);
  lines.push_back(
      fmt::format("Only the largest of {} partitions is taken, which leaves {} on the CPU: {}.",
                  with_commas(verdict.delegation->partitions.size()),
                  counted(stranded.size(), "supported operator"), node_list_text(stranded)));
  for (std::size_t i = 0; i < std::min(verdict.delegation->partitions.size(), kListedPartitions);
       ++i) {
    const GpuPartition& partition = verdict.delegation->partitions[i];
    lines.push_back(fmt::format(
        "Partition {} ({}): {}; {}.", i + 1, i == 0 ? "GPU" : "CPU",
        gpu_work_text(verdict, static_cast<int>(partition.operators.size()), partition.macs),
        node_list_text(partition.operators)));
  }
  if (verdict.delegation->partitions[0].operators.size() ==
      verdict.delegation->partitions[1].operators.size()) {
    lines.emplace_back("The largest partitions are equally long, so the runtime may take either.");
  }
}

std::string gpu_headline(const Delegate& delegate, const SubgraphVerdict& verdict) {
  const Delegation& delegation = *verdict.delegation;
  if (delegation.outcome == GpuOutcome::DelegateFails) return std::string(delegate.failure);
  return fmt::format(
      "{} run on {}{}.", gpu_work_text(verdict, delegation.gpu_operators, delegation.gpu_macs),
      delegate.place, nodes_with(verdict, Effect::Wrong).empty() ? "" : ", but with wrong results");
}

std::vector<std::string> gpu_explanation(const Subgraph& graph, const SubgraphVerdict& verdict) {
  std::vector<std::string> lines;
  if (const auto wrong = nodes_with(verdict, Effect::Wrong); !wrong.empty()) {
    lines.push_back(fmt::format("Wrong results come from {}.", named_nodes_text(graph, wrong)));
  }
  if (auto outcome = gpu_outcome_text(graph, verdict); !outcome.empty()) {
    lines.push_back(std::move(outcome));
  }
  describe_gpu_partitions(verdict, lines);
  const std::size_t weights = nodes_placed(verdict, Placement::Weights).size();
  if (weights > 0 && verdict.delegation->gpu_operators > 0) {
    lines.push_back(
        fmt::format("Those on the CPU include {}, for float16 weights, at no cost a run.",
                    counted(weights, "DEQUANTIZE operator")));
  }
  if (const auto& fix = verdict.delegation->best_fix) {
    const std::string lead =
        fix->changes == 1
            ? "Best single fix"
            : fmt::format("Best fix, in {} changes that help only together", fix->changes);
    lines.push_back(fmt::format(
        "{}: {}, which would put {} on the GPU. {}", lead, named_nodes_text(graph, fix->operators),
        gpu_work_text(verdict, fix->gpu_operators, fix->gpu_macs), fix->advice));
  }
  return lines;
}

}  // namespace

void describe_delegation(const Subgraph& graph, const Delegate& delegate,
                         SubgraphVerdict& verdict) {
  verdict.headline = gpu_headline(delegate, verdict);
  verdict.explanation = gpu_explanation(graph, verdict);
}

}  // namespace litelens
