#include "core/analysis/targets/verdict_text.h"

#include <set>

#include "core/analysis/targets/target.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::size_t kListedNodeRuns = 8;
constexpr std::size_t kListedOperatorNames = 3;

}  // namespace

Severity severity_of(Effect effect) {
  if (effect == Effect::Note) return Severity::Note;
  return effect == Effect::Node ? Severity::Warning : Severity::Error;
}

std::vector<int> nodes_with(const SubgraphVerdict& verdict, Effect effect) {
  std::vector<int> result;
  for (int op = 0; op < std::ssize(verdict.nodes); ++op) {
    const auto& warning = verdict.nodes[op].warning;
    if (warning && warning->effect == effect) result.push_back(op);
  }
  return result;
}

std::vector<int> nodes_placed(const SubgraphVerdict& verdict, Placement placement) {
  std::vector<int> result;
  for (int op = 0; op < std::ssize(verdict.nodes); ++op) {
    if (verdict.nodes[op].placement == placement) result.push_back(op);
  }
  return result;
}

std::string node_verdict_text(const Verdict& verdict, int subgraph, int op) {
  const SubgraphVerdict& judged = verdict.subgraphs.at(subgraph);
  const NodeVerdict& node = judged.nodes.at(op);
  if (node.warning) {
    if (node.warning->effect != Effect::Whole) return node.warning->reason;
    return fmt::format("{} {}", node.warning->reason, verdict.target->consequence);
  }
  if (!judged.delegation) {
    return verdict.runs ? "Supported." : "Supported, but something else stops the model.";
  }
  if (node.placement == Placement::Taken) return "Runs on the GPU.";
  if (!verdict.runs) return "Supported, but another operator stops the whole delegate.";
  if (node.placement == Placement::Weights) {
    return "Stays on the CPU at no cost: operators on the GPU read its float16 weights directly.";
  }
  return "Supported, but outside the largest partition, the only one that the delegate takes.";
}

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

std::string named_nodes_text(const Subgraph& graph, const std::vector<int>& operators) {
  return fmt::format("{} at {}", operator_names_text(graph, operators), node_list_text(operators));
}

}  // namespace litelens
