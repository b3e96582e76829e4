#include "core/analysis/gpu/gpu_verdict.h"

#include <algorithm>

#include "core/analysis/gpu/gpu_best_fix.h"
#include "core/analysis/gpu/gpu_partition.h"
#include "core/analysis/gpu/gpu_rules.h"
#include "core/analysis/gpu/gpu_shapes.h"
#include "core/analysis/inspect/costs.h"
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

GpuJudgement judge_for_gpu(const Subgraph& graph, const Operator& op,
                           const ShapeKnowledge& shapes) {
  GpuJudgement judgement;
  if (unpacks_float16_weights(graph, op)) {
    judgement.support = GpuSupport::Float16Weights;
    return judgement;
  }
  auto& warning = judgement.warning = first_gpu_warning(graph, op);
  if (warning && warning->effect == GpuEffect::Node) judgement.support = GpuSupport::Refused;
  if (!shapes.dynamic.empty()) {
    judgement.is_dynamic = true;
    const std::string earlier = warning ? warning->reason + " It also" : printable(op.name);
    warning =
        GpuWarning{"gpu-dynamic-tensor", GpuEffect::Whole,
                   fmt::format("{} {}.", earlier, shapes.dynamic), std::string(kFixDynamicSize)};
  }
  judgement.is_shape_arithmetic = warning && shapes.is_shape_arithmetic;
  if (judgement.is_shape_arithmetic) warning->fix = kFixDimensions;
  return judgement;
}

GpuOutcome partial_outcome(const Subgraph& graph, const GpuSubgraph& verdict) {
  if (verdict.gpu_operators == 0) return GpuOutcome::AllOnCpu;
  bool has_head = false;
  bool has_tail = false;
  bool hides_work = false;
  double stranded = 0;
  double computing = 0;
  std::vector<bool> after_gpu(graph.tensors.size());
  for (std::size_t index = 0; index < graph.operators.size(); ++index) {
    const GpuPlacement placement = verdict.nodes[index].placement;
    if (placement == GpuPlacement::Weights) continue;
    const Operator& op = graph.operators[index];
    const bool follows = std::ranges::any_of(
        op.inputs, [&](int tensor) { return tensor != kNone && after_gpu[tensor]; });
    for (const int tensor : op.outputs)
      after_gpu[tensor] = follows || placement == GpuPlacement::Gpu;
    if (placement != GpuPlacement::Gpu) (follows ? has_tail : has_head) = true;
    if (placement == GpuPlacement::Stranded) ++stranded;
    hides_work = hides_work || has_trait(op, Trait::CompiledGraph);
    ++computing;
  }
  if (!has_head && !has_tail) return GpuOutcome::AllOnGpu;
  const auto total = static_cast<double>(verdict.total_macs);
  const bool leaves_much =
      total > 0 ? total - static_cast<double>(verdict.gpu_macs) > kSmallMacShare * total
                : 2.0 * verdict.gpu_operators < computing;
  if (leaves_much || hides_work || stranded >= kSmallStrandedShare * computing) {
    return GpuOutcome::Cut;
  }
  if (has_head && has_tail) return GpuOutcome::CpuEnds;
  return has_head ? GpuOutcome::CpuHead : GpuOutcome::CpuTail;
}

void add_opengl_warnings(const Subgraph& graph, GpuSubgraph& verdict) {
  const Tensor* first = nullptr;
  bool batches_differ = false;
  for (const int index : verdict.partitions.front().operators) {
    const Operator& op = graph.operators[index];
    if (op.code == Op::SPLIT || op.code == Op::SPLIT_V) {
      verdict.opengl_warnings.emplace_back(
          index, GpuWarning{"gpu-opengl-split", GpuEffect::OpenGl,
                            op.name + " runs on the GPU only where there is OpenCL.",
                            "Use one SLICE for each part."});
    }
    if (batches_differ || unpacks_float16_weights(graph, op)) continue;
    for (const auto& port : GpuOperands(graph, op).ports()) {
      const Tensor& tensor = *port.tensor;
      if (!tensor.is_activation || tensor.shape.empty()) continue;
      if (first == nullptr) first = &tensor;
      batches_differ = tensor.shape[0] != first->shape[0];
      if (!batches_differ) continue;
      verdict.opengl_warnings.emplace_back(
          index,
          GpuWarning{
              "gpu-opengl-batch", GpuEffect::OpenGl,
              fmt::format("{} has {} on {}, but earlier tensors begin with {}. Without OpenCL "
                          "the delegate needs one batch size throughout, and fails to start.",
                          printable(op.name), shape_text(tensor.shape),
                          GpuOperands::port_text(port), first->shape[0]),
              "Keep the batch as the first dimension of every tensor."});
      break;
    }
  }
}

GpuSubgraph predict_gpu_subgraph(const Subgraph& graph, const std::vector<OperatorCost>& costs,
                                 const Progress& progress) {
  GpuSubgraph verdict;
  const auto shapes = shape_knowledge(graph);
  std::vector<GpuJudgement> judgements;
  std::vector<std::uint64_t> macs;
  for (std::size_t op = 0; op < graph.operators.size(); ++op) {
    progress.check();
    judgements.push_back(judge_for_gpu(graph, graph.operators[op], shapes[op]));
    // A called subgraph is delegated apart, and has a verdict of its own.
    macs.push_back(graph.operators[op].subgraphs.empty() ? costs[op].macs : 0);
    verdict.total_macs = add_macs(verdict.total_macs, macs.back());
  }
  GpuDelegation delegation = delegate_to_gpu(graph, judgements, macs);
  verdict.best_fix = best_gpu_fix(graph, judgements, macs, delegation, progress);
  verdict.gpu_operators = delegation.operators();
  verdict.gpu_macs = delegation.macs();
  verdict.partitions = std::move(delegation.partitions);

  for (std::size_t op = 0; op < judgements.size(); ++op) {
    GpuNode node{GpuPlacement::Stranded, std::move(judgements[op].warning)};
    if (std::ranges::binary_search(delegation.blockers, static_cast<int>(op)) ||
        judgements[op].support == GpuSupport::Refused) {
      node.placement = GpuPlacement::Refused;
    } else if (judgements[op].support == GpuSupport::Float16Weights) {
      node.placement = GpuPlacement::Weights;
    } else if (node.warning) {
      node.warning->effect = GpuEffect::Node;
      node.warning->reason += " That would stop the delegate, were it in the partition taken.";
    }
    verdict.nodes.push_back(std::move(node));
  }
  if (!delegation.blockers.empty()) {
    verdict.outcome = GpuOutcome::DelegateFails;
  } else if (!verdict.partitions.empty()) {
    for (const int op : verdict.partitions.front().operators) {
      verdict.nodes[op].placement = GpuPlacement::Gpu;
    }
    verdict.outcome = partial_outcome(graph, verdict);
    add_opengl_warnings(graph, verdict);
  } else if (!graph.operators.empty()) {
    verdict.outcome = GpuOutcome::AllOnCpu;
  }
  return verdict;
}

void withdraw_from_gpu(GpuSubgraph& verdict) {
  if (verdict.outcome == GpuOutcome::DelegateFails) return;
  verdict.outcome = GpuOutcome::DelegateFails;
  verdict.gpu_operators = 0;
  verdict.gpu_macs = 0;
  verdict.best_fix.reset();
  verdict.opengl_warnings.clear();
  for (GpuNode& node : verdict.nodes) {
    if (node.placement == GpuPlacement::Gpu) node.placement = GpuPlacement::Stranded;
  }
}

}  // namespace

std::string_view placement_text(GpuPlacement placement) {
  switch (placement) {
    case GpuPlacement::Gpu:
      return "GPU";
    case GpuPlacement::Refused:
      return "CPU: refused";
    case GpuPlacement::Stranded:
      return "CPU: supported, but cut off";
    case GpuPlacement::Weights:
      break;
  }
  return "CPU: unpacks weights once";
}

bool GpuVerdict::has_warnings() const {
  return std::ranges::any_of(subgraphs, [](const GpuSubgraph& subgraph) {
    return std::ranges::any_of(subgraph.nodes,
                               [](const GpuNode& node) { return node.warning.has_value(); });
  });
}

GpuVerdict predict_gpu(const Model& model, const Progress& progress) {
  GpuVerdict verdict;
  const auto costs = operator_costs(model);
  bool fails = false;
  for (std::size_t index = 0; index < model.subgraphs.size(); ++index) {
    progress.step(index, model.subgraphs.size());
    verdict.subgraphs.push_back(
        predict_gpu_subgraph(model.subgraphs[index], costs[index], progress));
    fails = fails || verdict.subgraphs.back().outcome == GpuOutcome::DelegateFails;
  }
  // The runtime applies the delegate to all subgraphs or to none.
  if (fails) std::ranges::for_each(verdict.subgraphs, withdraw_from_gpu);
  return verdict;
}

}  // namespace litelens
