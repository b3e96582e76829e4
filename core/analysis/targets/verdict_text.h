#pragma once

#include <string>
#include <vector>

#include "core/analysis/targets/verdict.h"
#include "core/model/model.h"

namespace litelens {

Severity severity_of(Effect effect);

// The operators whose warning has this effect, ascending.
std::vector<int> nodes_with(const SubgraphVerdict& verdict, Effect effect);

std::vector<int> nodes_placed(const SubgraphVerdict& verdict, Placement placement);

// Why an operator runs where it does, in one sentence: its warning's reason if it has one.
std::string node_verdict_text(const Verdict& verdict, int subgraph, int op);

// "nodes 3, 5-9 and 40 more", for ascending indices.
std::string node_list_text(const std::vector<int>& operators);

// "MUL, ADD and 2 more": each name once, in order of appearance.
std::string operator_names_text(const Subgraph& graph, const std::vector<int>& operators);

// "MUL, ADD at nodes 3, 5-9"
std::string named_nodes_text(const Subgraph& graph, const std::vector<int>& operators);

}  // namespace litelens
