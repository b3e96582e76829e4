#include "core/analysis/targets/gpu/gpu_report.h"

#include "core/analysis/targets/gpu/gpu.h"
#include "core/base/error.h"

namespace litelens {
namespace {

std::string gpu_operator_lines(const NodeVerdict& node) {
  if (!node.warning) return {};
  const bool is_whole = node.warning->effect == Effect::Whole;
  return fmt::format("GPU COMPATIBILITY WARNING: {}{}\n    Fix: {}\n", node.warning->reason,
                     is_whole ? " This stops the whole delegate." : "", node.warning->fix);
}

std::string gpu_subgraph_lines(const SubgraphVerdict& verdict, int subgraph) {
  std::vector<std::size_t> nodes;
  for (std::size_t op = 0; op < verdict.nodes.size(); ++op) {
    if (verdict.nodes[op].warning) nodes.push_back(op);
  }
  if (nodes.empty()) return {};
  return fmt::format(
      "\nGPU COMPATIBILITY WARNING: Subgraph#{} has GPU delegate compatibility issues at nodes {} "
      "on TFLite runtime version {}\n",
      subgraph, fmt::join(nodes, ", "), kGpuDelegateVersion);
}

std::string gpu_model_lines(const Verdict& verdict) {
  std::string text;
  if (!verdict.has_warnings()) {
    text = fmt::format(
        "\nYour model looks compatible with GPU delegate on TFLite runtime version {}.\n",
        kGpuDelegateVersion);
  }
  text += "\nGPU partitions\n";
  for (std::size_t index = 0; index < verdict.subgraphs.size(); ++index) {
    const SubgraphVerdict& subgraph = verdict.subgraphs[index];
    text += fmt::format("  In subgraph {}: {}\n", index, subgraph.headline);
    for (const std::string& line : subgraph.explanation) {
      text += fmt::format("    {}\n", line);
    }
  }
  return fmt::format("{}{}\n\n", text, verdict.target->caveat);
}

}  // namespace

ReportNotes gpu_report_notes(const Model& model, const Progress& progress) {
  const auto verdict = std::make_shared<const Verdict>(predict_gpu(model, progress));
  return {
      [verdict](int subgraph, int op) {
        return gpu_operator_lines(verdict->subgraphs[subgraph].nodes[op]);
      },
      [verdict](int subgraph) {
        return gpu_subgraph_lines(verdict->subgraphs[subgraph], subgraph);
      },
      [verdict] { return gpu_model_lines(*verdict); },
  };
}

}  // namespace litelens
