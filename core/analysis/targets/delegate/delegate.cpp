#include "core/analysis/targets/delegate/delegate.h"

#include <algorithm>

#include "core/analysis/inspect/costs.h"
#include "core/analysis/targets/delegate/best_fix.h"
#include "core/analysis/targets/delegate/delegate_text.h"
#include "core/analysis/targets/delegate/shared_versions.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// Below both shares, what stays on the CPU is a small head or tail and not a cut.
constexpr double kSmallMacShare = 0.05;
constexpr double kSmallStrandedShare = 0.25;

GpuOutcome partial_outcome(const Subgraph& graph, const SubgraphVerdict& verdict) {
  if (verdict.delegation->gpu_operators == 0) return GpuOutcome::AllOnCpu;
  bool has_head = false;
  bool has_tail = false;
  bool hides_work = false;
  double stranded = 0;
  double computing = 0;
  std::vector<bool> after_gpu(graph.tensors.size());
  for (std::size_t index = 0; index < graph.operators.size(); ++index) {
    const Placement placement = verdict.nodes[index].placement;
    if (placement == Placement::Weights) continue;
    const Operator& op = graph.operators[index];
    const bool follows = std::ranges::any_of(
        op.inputs, [&](int tensor) { return tensor != kNone && after_gpu[tensor]; });
    for (const int tensor : op.outputs)
      after_gpu[tensor] = follows || placement == Placement::Taken;
    if (placement != Placement::Taken) (follows ? has_tail : has_head) = true;
    if (placement == Placement::Stranded) ++stranded;
    hides_work = hides_work || has_trait(op, Trait::CompiledGraph);
    ++computing;
  }
  if (!has_head && !has_tail) return GpuOutcome::AllOnGpu;
  const auto total = static_cast<double>(verdict.delegation->total_macs);
  const bool leaves_much =
      total > 0 ? total - static_cast<double>(verdict.delegation->gpu_macs) > kSmallMacShare * total
                : 2.0 * verdict.delegation->gpu_operators < computing;
  if (leaves_much || hides_work || stranded >= kSmallStrandedShare * computing) {
    return GpuOutcome::Cut;
  }
  if (has_head && has_tail) return GpuOutcome::CpuEnds;
  return has_head ? GpuOutcome::CpuHead : GpuOutcome::CpuTail;
}

NodeVerdict placed_node(GpuJudgement judgement, bool is_blocker, bool is_in_partition) {
  NodeVerdict node{is_in_partition ? Placement::Taken : Placement::Stranded,
                   std::move(judgement.warning)};
  if (is_blocker || judgement.support == GpuSupport::Refused) {
    node.placement = Placement::Refused;
  } else if (judgement.support == GpuSupport::Float16Weights && !is_in_partition) {
    node.placement = Placement::Weights;
  }
  return node;
}

// What would stop the delegate or mislead it does no harm on the CPU.
void soften_stranded_warnings(SubgraphVerdict& verdict) {
  for (NodeVerdict& node : verdict.nodes) {
    if (node.placement != Placement::Stranded || !node.warning) continue;
    node.warning.edit().reason +=
        node.warning->effect == Effect::Wrong
            ? " That would give wrong results, were it on the GPU."
            : " That would stop the delegate, were it in the partition taken.";
    node.warning.edit().effect = Effect::Node;
  }
}

SubgraphVerdict delegate_subgraph(const Subgraph& graph, std::vector<GpuJudgement> judgements,
                                  const std::vector<OperatorCost>& costs,
                                  const Progress& progress) {
  SubgraphVerdict verdict;
  Delegation& delegation = verdict.delegation.emplace();
  std::vector<std::uint64_t> macs;
  macs.reserve(costs.size());
  for (std::size_t op = 0; op < graph.operators.size(); ++op) {
    // A called subgraph is delegated apart, and has a verdict of its own.
    macs.push_back(graph.operators[op].subgraphs.empty() ? costs[op].macs : 0);
    delegation.total_macs = add_macs(delegation.total_macs, macs.back());
  }
  const Trials trials(graph, judgements, std::move(macs));
  const Trial now = trials.attempt();
  delegation.best_fix = trials.best_fix(now, progress);
  delegation.gpu_operators = now.operators();
  delegation.gpu_macs = now.macs();

  verdict.nodes.reserve(judgements.size());
  for (int op = 0; op < std::ssize(judgements); ++op) {
    verdict.nodes.push_back(
        placed_node(std::move(judgements[op]), std::ranges::binary_search(now.blockers, op),
                    now.runs() && std::ranges::binary_search(now.largest.operators, op)));
  }
  delegation.partitions = trials.partitions();
  if (!now.blockers.empty()) {
    delegation.outcome = GpuOutcome::DelegateFails;
  } else if (!graph.operators.empty()) {
    delegation.outcome = partial_outcome(graph, verdict);
  }
  return verdict;
}

void withdraw_from_gpu(SubgraphVerdict& verdict) {
  if (verdict.delegation->outcome == GpuOutcome::DelegateFails) return;
  verdict.delegation->outcome = GpuOutcome::DelegateFails;
  verdict.delegation->gpu_operators = 0;
  verdict.delegation->gpu_macs = 0;
  verdict.delegation->best_fix.reset();
  for (NodeVerdict& node : verdict.nodes) {
    if (node.placement == Placement::Taken) node.placement = Placement::Stranded;
  }
}

void add_notes(const JudgedGraph& judged, const RuleTable& rules, SubgraphVerdict& verdict) {
  for (int op = 0; op < std::ssize(verdict.nodes); ++op) {
    if (verdict.nodes[op].placement != Placement::Taken) continue;
    for (TargetWarning& note : rules.notes({judged, judged.graph->operators[op]})) {
      verdict.notes.emplace_back(op, std::move(note));
    }
  }
}

}  // namespace

Verdict judge_delegate(const Model& model, const Delegate& delegate, const Progress& progress) {
  Verdict verdict(delegate.target);
  const auto costs = operator_costs(model);
  const auto preparations = prepare_subgraphs(model, progress);
  const SharedVersions versions(model);
  const auto judged = [&](int index) {
    return JudgedGraph{&model, preparations[index].shapes.graph, true, "the GPU",
                       &preparations[index]};
  };
  // A composite that the delegate takes has a kernel of its own, which replaces its subgraph.
  std::vector<bool> is_replaced(model.subgraphs.size());
  for (int index = 0; index < std::ssize(model.subgraphs); ++index) {
    progress.step(index, model.subgraphs.size());
    const Subgraph& graph = model.subgraphs[index];
    std::vector<GpuJudgement> judgements = judge_operators(judged(index), delegate, progress);
    for (int op = 0; op < std::ssize(judgements); ++op) {
      GpuJudgement& judgement = judgements[op];
      if (is_replaced[index] && !judgement.is_dynamic) judgement = {};
      if (judgement.warning && judgement.warning->rule == delegate.version_rule &&
          !judgement.is_shape_arithmetic && judgement.once_mended == GpuSupport::Supported) {
        versions.explain(index, op, judgement.warning.edit());
      }
    }
    const SubgraphVerdict& result = verdict.subgraphs.emplace_back(
        delegate_subgraph(graph, std::move(judgements), costs[index], progress));
    if (result.delegation->outcome == GpuOutcome::DelegateFails) verdict.runs = false;
    for (std::size_t op = 0; op < graph.operators.size(); ++op) {
      if (result.nodes[op].placement != Placement::Taken) continue;
      for (const int called : graph.operators[op].subgraphs) {
        if (called > index) is_replaced[called] = true;
      }
    }
  }
  for (int index = 0; index < std::ssize(model.subgraphs); ++index) {
    SubgraphVerdict& subgraph = verdict.subgraphs[index];
    // The runtime applies the delegate to all subgraphs or to none.
    if (!verdict.runs) withdraw_from_gpu(subgraph);
    soften_stranded_warnings(subgraph);
    describe_delegation(model.subgraphs[index], delegate, subgraph);
    if (is_replaced[index]) {
      subgraph.explanation.emplace_back("A kernel for the composite that calls it replaces it.");
      continue;
    }
    add_notes(judged(index), delegate.rules, subgraph);
    delegate.add_remarks(judged(index), subgraph);
  }
  return verdict;
}

}  // namespace litelens
