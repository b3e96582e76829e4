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

// "nodes 3, 5-9 and 40 more", for ascending indices.
std::string node_list_text(const std::vector<int>& operators);

// "MUL, ADD and 2 more": each name once, in order of appearance.
std::string operator_names_text(const Subgraph& graph, const std::vector<int>& operators);

}  // namespace litelens
