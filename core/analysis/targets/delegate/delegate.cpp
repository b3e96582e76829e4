#include "core/analysis/targets/delegate/delegate.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/inspect/costs.h"
#include "core/analysis/targets/delegate/best_fix.h"
#include "core/analysis/targets/delegate/delegate_text.h"
#include "core/analysis/targets/delegate/partition.h"
#include "core/analysis/targets/delegate/shapes.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// Below both shares, what stays on the CPU is a small head or tail and not a cut.
constexpr double kSmallMacShare = 0.05;
constexpr double kSmallStrandedShare = 0.25;

constexpr std::string_view kFixDimensions =
    "Convert with every input dimension fixed, the batch too, so that the shape arithmetic becomes "
    "constants.";
constexpr std::string_view kFixDynamicSize =
    "Convert with every input dimension fixed, and give this result a fixed size or compute it in "
    "the app.";

GpuJudgement judge_for_gpu(const RuleTable& rules, const Operands& node,
                           const ShapeKnowledge& shapes) {
  const Operator& op = node.op();
  GpuJudgement judgement;
  if (unpacks_float16_weights(node.graph(), op)) {
    judgement.support = GpuSupport::Float16Weights;
    return judgement;
  }
  auto& warning = judgement.warning = rules.first_warning(node);
  if (warning && warning->effect == Effect::Node) judgement.support = GpuSupport::Refused;
  if (!shapes.dynamic.empty()) {
    judgement.is_dynamic = true;
    const std::string earlier = warning ? warning->reason + " It also" : printable(op.name);
    warning =
        TargetWarning{"gpu-dynamic-tensor", Effect::Whole,
                      fmt::format("{} {}.", earlier, shapes.dynamic), std::string(kFixDynamicSize)};
  }
  judgement.is_shape_arithmetic = warning && shapes.is_shape_arithmetic;
  if (judgement.is_shape_arithmetic) warning->fix = kFixDimensions;
  return judgement;
}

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

void add_opengl_warnings(const JudgedGraph& judged, const RuleTable& rules,
                         SubgraphVerdict& verdict) {
  const Subgraph& graph = *judged.graph;
  const Tensor* first = nullptr;
  bool batches_differ = false;
  for (const int index : verdict.delegation->partitions.front().operators) {
    const Operator& op = graph.operators[index];
    for (TargetWarning& note : rules.notes({judged, op}))
      verdict.notes.emplace_back(index, std::move(note));
    if (batches_differ || unpacks_float16_weights(graph, op)) continue;
    for (const auto& port : Operands(judged, op).ports()) {
      const Tensor& tensor = *port.tensor;
      if (!tensor.is_activation || tensor.shape.empty()) continue;
      if (first == nullptr) first = &tensor;
      batches_differ = tensor.shape[0] != first->shape[0];
      if (!batches_differ) continue;
      verdict.notes.emplace_back(
          index,
          TargetWarning{
              "gpu-opengl-batch", Effect::Note,
              fmt::format("{} has {} on {}, but earlier tensors begin with {}. Without OpenCL "
                          "the delegate needs one batch size throughout, and fails to start.",
                          printable(op.name), shape_text(tensor.shape), Operands::port_text(port),
                          first->shape[0]),
              "Keep the batch as the first dimension of every tensor."});
      break;
    }
  }
}

SubgraphVerdict predict_gpu_subgraph(const JudgedGraph& judged, const RuleTable& rules,
                                     const std::vector<OperatorCost>& costs,
                                     const Progress& progress) {
  const Subgraph& graph = *judged.graph;
  SubgraphVerdict verdict{.delegation = Delegation()};
  const auto shapes = shape_knowledge(graph);
  std::vector<GpuJudgement> judgements;
  std::vector<std::uint64_t> macs;
  for (std::size_t op = 0; op < graph.operators.size(); ++op) {
    progress.check();
    judgements.push_back(judge_for_gpu(rules, {judged, graph.operators[op]}, shapes[op]));
    // A called subgraph is delegated apart, and has a verdict of its own.
    macs.push_back(graph.operators[op].subgraphs.empty() ? costs[op].macs : 0);
    verdict.delegation->total_macs = add_macs(verdict.delegation->total_macs, macs.back());
  }
  Trial delegation = delegate_to_gpu(graph, judgements, macs);
  verdict.delegation->best_fix = best_gpu_fix(graph, judgements, macs, delegation, progress);
  verdict.delegation->gpu_operators = delegation.operators();
  verdict.delegation->gpu_macs = delegation.macs();
  verdict.delegation->partitions = std::move(delegation.partitions);

  for (std::size_t op = 0; op < judgements.size(); ++op) {
    NodeVerdict node{Placement::Stranded, std::move(judgements[op].warning)};
    if (std::ranges::binary_search(delegation.blockers, static_cast<int>(op)) ||
        judgements[op].support == GpuSupport::Refused) {
      node.placement = Placement::Refused;
    } else if (judgements[op].support == GpuSupport::Float16Weights) {
      node.placement = Placement::Weights;
    } else if (node.warning) {
      node.warning->effect = Effect::Node;
      node.warning->reason += " That would stop the delegate, were it in the partition taken.";
    }
    verdict.nodes.push_back(std::move(node));
  }
  if (!delegation.blockers.empty()) {
    verdict.delegation->outcome = GpuOutcome::DelegateFails;
  } else if (!verdict.delegation->partitions.empty()) {
    for (const int op : verdict.delegation->partitions.front().operators) {
      verdict.nodes[op].placement = Placement::Taken;
    }
    verdict.delegation->outcome = partial_outcome(graph, verdict);
    add_opengl_warnings(judged, rules, verdict);
  } else if (!graph.operators.empty()) {
    verdict.delegation->outcome = GpuOutcome::AllOnCpu;
  }
  return verdict;
}

void withdraw_from_gpu(SubgraphVerdict& verdict) {
  if (verdict.delegation->outcome == GpuOutcome::DelegateFails) return;
  verdict.delegation->outcome = GpuOutcome::DelegateFails;
  verdict.delegation->gpu_operators = 0;
  verdict.delegation->gpu_macs = 0;
  verdict.delegation->best_fix.reset();
  verdict.notes.clear();
  for (NodeVerdict& node : verdict.nodes) {
    if (node.placement == Placement::Taken) node.placement = Placement::Stranded;
  }
}

}  // namespace

Verdict judge_delegate(const Model& model, const Delegate& delegate, const Progress& progress) {
  Verdict verdict(delegate.target);
  const auto costs = operator_costs(model);
  for (std::size_t index = 0; index < model.subgraphs.size(); ++index) {
    progress.step(index, model.subgraphs.size());
    verdict.subgraphs.push_back(
        predict_gpu_subgraph({&model, &model.subgraphs[index], true, "the GPU"}, delegate.rules,
                             costs[index], progress));
    if (verdict.subgraphs.back().delegation->outcome == GpuOutcome::DelegateFails)
      verdict.runs = false;
  }
  // The runtime applies the delegate to all subgraphs or to none.
  if (!verdict.runs) std::ranges::for_each(verdict.subgraphs, withdraw_from_gpu);
  for (std::size_t index = 0; index < model.subgraphs.size(); ++index) {
    describe_delegation({&model, &model.subgraphs[index], true, "the GPU"},
                        verdict.subgraphs[index]);
  }
  return verdict;
}

}  // namespace litelens
