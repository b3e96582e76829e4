#include "core/analysis/targets/whole_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/targets/target.h"
#include "core/analysis/targets/verdict_text.h"

namespace litelens {
namespace {

SubgraphVerdict judge_each_operator(const JudgedGraph& judged, const RuleTable& rules,
                                    const Progress& progress) {
  SubgraphVerdict verdict;
  verdict.nodes.reserve(judged.graph->operators.size());
  for (const Operator& op : judged.graph->operators) {
    progress.check();
    const Operands operands(judged, op);
    NodeVerdict node;
    if (auto warning = rules.first_warning(operands)) node.warning = std::move(*warning);
    if (node.warning && node.warning->effect != Effect::Wrong) {
      node.warning.edit().effect = Effect::Whole;
      node.placement = Placement::Refused;
    } else {
      for (TargetWarning& note : rules.notes(operands)) {
        verdict.notes.emplace_back(static_cast<int>(verdict.nodes.size()), std::move(note));
      }
    }
    verdict.nodes.push_back(std::move(node));
  }
  return verdict;
}

bool anything_has(const Verdict& verdict, Effect effect) {
  return std::ranges::any_of(
             verdict.model_warnings,
             [&](const ModelWarning& entry) { return entry.warning.effect == effect; }) ||
         std::ranges::any_of(verdict.subgraphs, [&](const SubgraphVerdict& subgraph) {
           return !nodes_with(subgraph, effect).empty();
         });
}

}  // namespace

void judge_whole_model(const Model& model, const RuleTable& rules, const Progress& progress,
                       Verdict& verdict) {
  verdict.subgraphs.reserve(model.subgraphs.size());
  for (const Subgraph& graph : model.subgraphs) {
    progress.step(verdict.subgraphs.size(), model.subgraphs.size());
    verdict.subgraphs.push_back(judge_each_operator({&model, &graph}, rules, progress));
  }
  verdict.runs = !anything_has(verdict, Effect::Whole);
  const bool is_wrong = verdict.runs && anything_has(verdict, Effect::Wrong);
  for (std::size_t index = 0; index < model.subgraphs.size(); ++index) {
    SubgraphVerdict& subgraph = verdict.subgraphs[index];
    subgraph.headline = fmt::format("{} {} this model{}.", verdict.target->subject,
                                    verdict.runs ? "runs" : "cannot run",
                                    is_wrong ? ", but computes wrong results" : "");
    const auto explain = [&](Effect effect, std::string_view lead) {
      const std::vector<int> nodes = nodes_with(subgraph, effect);
      if (nodes.empty()) return;
      subgraph.explanation.push_back(
          fmt::format("{} {}.", lead, named_nodes_text(model.subgraphs[index], nodes)));
    };
    explain(Effect::Whole, "It is stopped by");
    explain(Effect::Wrong, "Wrong results come from");
  }
}

}  // namespace litelens
