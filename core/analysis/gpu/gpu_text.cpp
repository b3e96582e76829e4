#include "core/analysis/gpu/gpu_text.h"

#include <algorithm>
#include <set>

#include "core/analysis/gpu/gpu_operands.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::size_t kListedNodeRuns = 8;
constexpr std::size_t kListedOperatorNames = 3;
constexpr std::size_t kListedPartitions = 6;

// Rounding never hides that something is left out, or that something is there.
std::string mac_share_text(std::uint64_t part, std::uint64_t total) {
  if (part == 0) return "0%";
  if (part == total) return "100%";
  const double percent = 100.0 * static_cast<double>(part) / static_cast<double>(total);
  if (percent < 0.1) return "under 0.1%";
  return percent > 99.9 ? "over 99.9%" : fmt::format("{:.1f}%", percent);
}

std::string gpu_work_text(const GpuSubgraph& verdict, int operators, std::uint64_t macs) {
  std::string count =
      fmt::format("{} of {}", with_commas(operators), counted(verdict.nodes.size(), "operator"));
  if (verdict.total_macs == 0) return count;
  return fmt::format("{} and {} of the MACs", count, mac_share_text(macs, verdict.total_macs));
}

template <typename Predicate>
std::vector<int> gpu_nodes_where(const GpuSubgraph& verdict, Predicate matches) {
  std::vector<int> result;
  for (int op = 0; op < std::ssize(verdict.nodes); ++op) {
    if (matches(verdict.nodes[op])) result.push_back(op);
  }
  return result;
}

std::vector<int> nodes_placed(const GpuSubgraph& verdict, GpuPlacement placement) {
  return gpu_nodes_where(verdict, [&](const GpuNode& node) { return node.placement == placement; });
}

std::string named_nodes_text(const Subgraph& graph, const std::vector<int>& operators) {
  return fmt::format("{} at {}", operator_names_text(graph, operators), node_list_text(operators));
}

std::string gpu_outcome_text(const Subgraph& graph, const GpuSubgraph& verdict) {
  const std::string refused = named_nodes_text(graph, nodes_placed(verdict, GpuPlacement::Refused));
  switch (verdict.outcome) {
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
                         verdict.partitions.size() > 1 ? "The work is cut in mid-graph"
                                                       : "Much of the work is kept on the CPU",
                         refused);
    case GpuOutcome::AllOnCpu:
      return fmt::format("No operator is supported: {}.", refused);
    case GpuOutcome::DelegateFails:
      break;
  }
  const auto blockers = gpu_nodes_where(verdict, [](const GpuNode& node) {
    return node.warning && node.warning->effect == GpuEffect::Whole;
  });
  if (blockers.empty()) return "The cause lies in another subgraph.";
  return fmt::format("It is stopped by {}.", named_nodes_text(graph, blockers));
}

void describe_gpu_partitions(const GpuSubgraph& verdict, std::vector<std::string>& lines) {
  if (verdict.partitions.size() < 2 || verdict.outcome == GpuOutcome::DelegateFails) return;
  const auto stranded = nodes_placed(verdict, GpuPlacement::Stranded);
  lines.push_back(
      fmt::format("Only the largest of {} partitions is taken, which leaves {} on the CPU: {}.",
                  with_commas(verdict.partitions.size()),
                  counted(stranded.size(), "supported operator"), node_list_text(stranded)));
  for (std::size_t i = 0; i < std::min(verdict.partitions.size(), kListedPartitions); ++i) {
    const GpuPartition& partition = verdict.partitions[i];
    lines.push_back(fmt::format(
        "Partition {} ({}): {}; {}.", i + 1, i == 0 ? "GPU" : "CPU",
        gpu_work_text(verdict, static_cast<int>(partition.operators.size()), partition.macs),
        node_list_text(partition.operators)));
  }
  if (verdict.partitions[0].operators.size() == verdict.partitions[1].operators.size()) {
    lines.emplace_back("The largest partitions are equally long, so the runtime may take either.");
  }
}

std::size_t quantized_gpu_operators(const Subgraph& graph, const GpuSubgraph& verdict) {
  return std::ranges::count_if(nodes_placed(verdict, GpuPlacement::Gpu), [&](int index) {
    const Operator& op = graph.operators[index];
    if (unpacks_float16_weights(graph, op)) return false;
    return op.code == Op::QUANTIZE || op.code == Op::DEQUANTIZE ||
           std::ranges::any_of(GpuOperands(graph, op).ports(), [](const auto& port) {
             const Tensor& tensor = *port.tensor;
             return !tensor.is_constant() && !tensor.is_variable &&
                    (tensor.type == Type::Int8 || tensor.type == Type::UInt8);
           });
  });
}

}  // namespace

std::string node_list_text(const std::vector<int>& operators) {
  std::vector<std::string> runs;
  std::size_t next = 0;
  while (next < operators.size() && runs.size() < kListedNodeRuns) {
    std::size_t last = next;
    while (last + 1 < operators.size() && operators[last + 1] == operators[last] + 1) ++last;
    if (last - next < 2) last = next;
    runs.push_back(last == next ? std::to_string(operators[next])
                                : fmt::format("{}-{}", operators[next], operators[last]));
    next = last + 1;
  }
  const std::size_t rest = operators.size() - next;
  return fmt::format("{} {}{}", operators.size() == 1 ? "node" : "nodes", fmt::join(runs, ", "),
                     rest == 0 ? "" : fmt::format(" and {} more", with_commas(rest)));
}

std::string operator_names_text(const Subgraph& graph, const std::vector<int>& operators) {
  std::set<std::string_view> seen;
  std::vector<std::string> names;
  for (const int op : operators) {
    const std::string& name = graph.operators[op].name;
    if (seen.insert(name).second && names.size() < kListedOperatorNames) {
      names.push_back(printable(name));
    }
  }
  const std::size_t rest = seen.size() - names.size();
  return fmt::format("{}{}", fmt::join(names, ", "),
                     rest == 0 ? "" : fmt::format(" and {} more", with_commas(rest)));
}

std::string gpu_headline(const GpuSubgraph& verdict) {
  if (verdict.outcome == GpuOutcome::DelegateFails) {
    return "The delegate fails to start, so nothing runs on the GPU.";
  }
  return gpu_work_text(verdict, verdict.gpu_operators, verdict.gpu_macs) + " run on the GPU.";
}

std::vector<std::string> gpu_explanation(const Subgraph& graph, const GpuSubgraph& verdict) {
  std::vector<std::string> lines;
  if (auto outcome = gpu_outcome_text(graph, verdict); !outcome.empty()) {
    lines.push_back(std::move(outcome));
  }
  describe_gpu_partitions(verdict, lines);
  const std::size_t weights = nodes_placed(verdict, GpuPlacement::Weights).size();
  if (weights > 0 && verdict.gpu_operators > 0) {
    lines.push_back(
        fmt::format("Those on the CPU include {}, for float16 weights, at no cost a run.",
                    counted(weights, "DEQUANTIZE operator")));
  }
  if (const auto& fix = verdict.best_fix) {
    lines.push_back(fmt::format("Best single fix: {}, which would put {} on the GPU. {}",
                                named_nodes_text(graph, fix->operators),
                                gpu_work_text(verdict, fix->gpu_operators, fix->gpu_macs),
                                fix->advice));
  } else if (verdict.outcome != GpuOutcome::AllOnGpu &&
             !nodes_placed(verdict, GpuPlacement::Refused).empty()) {
    lines.emplace_back("No single fix is enough to move more to the GPU.");
  }
  if (const std::size_t quantized = quantized_gpu_operators(graph, verdict); quantized > 0) {
    lines.push_back(fmt::format(
        "With quantized models switched off in the delegate's options, {} would be refused.",
        counted(quantized, "more operator")));
  }
  std::set<std::string_view> told;
  for (const auto& [op, warning] : verdict.opengl_warnings) {
    if (!told.insert(warning.rule).second) continue;
    lines.push_back(fmt::format("OpenGL, at node {}: {}", op, warning.reason));
  }
  return lines;
}

std::string gpu_node_text(const GpuSubgraph& verdict, int op) {
  const GpuNode& node = verdict.nodes.at(op);
  if (node.warning) {
    const bool is_whole = node.warning->effect == GpuEffect::Whole;
    return node.warning->reason + (is_whole ? " This stops the whole delegate." : "");
  }
  if (node.placement == GpuPlacement::Gpu) return "Runs on the GPU.";
  if (verdict.outcome == GpuOutcome::DelegateFails) {
    return "Supported, but another operator stops the whole delegate.";
  }
  if (node.placement == GpuPlacement::Weights) {
    return "Stays on the CPU at no cost: operators on the GPU read its float16 weights directly.";
  }
  return "Supported, but outside the largest partition, the only one that the delegate takes.";
}

}  // namespace litelens
