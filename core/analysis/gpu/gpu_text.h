#pragma once

#include <string>
#include <vector>

#include "core/analysis/gpu/gpu_verdict.h"

namespace litelens {

// "64 of 66 operators and 99.8% of the MACs run on the GPU."
std::string gpu_headline(const GpuSubgraph& verdict);

// Sentences on the outcome, the stranded operators and the best fix, to follow the headline.
std::vector<std::string> gpu_explanation(const Subgraph& graph, const GpuSubgraph& verdict);

// Why an operator runs where it does, in one sentence: its warning's reason if it has one.
std::string gpu_node_text(const GpuSubgraph& verdict, int op);

// The pieces that `analyze --gpu` adds to the report. Each is empty or whole lines.

// Right after the operator's line.
std::string gpu_report_operator(const GpuVerdict& verdict, int subgraph, int op);

// After the subgraph's last operator.
std::string gpu_report_subgraph(const GpuVerdict& verdict, int subgraph);

// After the last subgraph's tensors, before the signatures.
std::string gpu_report_model(const Model& model, const GpuVerdict& verdict);

}  // namespace litelens
