#include "core/runtime/loading/obstacles.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/kernels/demands/demands.h"
#include "core/model/operator_table.h"
#include "core/runtime/loading/node_rules.h"
#include "core/runtime/loading/rehearsal.h"
#include "core/runtime/plan.h"

namespace litelens {
namespace {

using Cause = Obstacle::Cause;
using NodeKey = std::pair<int, int>;  // The subgraph and the operator.

std::optional<Complaint> complaint_of(const std::function<void()>& demand,
                                      Cause cause = Cause::Operands) {
  try {
    demand();
  } catch (const NoValues&) {
    return std::nullopt;
  } catch (const Error& error) {
    return Complaint{cause, error.what()};
  }
  return std::nullopt;
}

// Such scales have findings of their own, which the kernel would only repeat.
bool has_invalid_scales(const Subgraph& graph, const Operator& op) {
  const auto is_invalid = [&](int index) {
    if (index == kNone) return false;
    const Tensor& tensor = graph.tensors[index];
    return std::ranges::any_of(tensor.quantization->scales, [&](float scale) {
      return !std::isfinite(scale) || scale < 0 || (scale == 0 && !tensor.is_constant());
    });
  };
  if (const auto ports = layer_ports(graph, op)) {
    const Quantization& weights = graph.tensors[op.inputs[ports->weights]].quantization;
    if (weights.scales.size() > 1 && weights.axis != ports->channel_axis) return true;
  }
  return std::ranges::any_of(op.inputs, is_invalid) || std::ranges::any_of(op.outputs, is_invalid);
}

Complaint limit_complaint() {
  return {Cause::NotRehearsed, "the limit on the work was reached at this node"};
}

std::optional<Complaint> unlike_stated_shape(const Node& node) {
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    const Tensor& tensor = node.graph->tensors[node.op->outputs[i]];
    const Array& result = *node.outputs[i];
    if (tensor.shape.empty() || tensor.is_dynamic()) continue;
    if ((!result.has_value() && !result.is_outline()) || result.shape() == tensor.shape) continue;
    return Complaint{Cause::ResultShape,
                     fmt::format("its {} is {}, but the file says {}", output_name(*node.op, i),
                                 shape_text(result.shape()), shape_text(tensor.shape))};
  }
  return std::nullopt;
}

class ObstacleFinder {
 public:
  ObstacleFinder(const Model& model, const Progress& progress)
      : model_(model), progress_(progress) {}

  std::vector<Obstacle> run() && {
    for (int subgraph = 0; subgraph < std::ssize(model_.subgraphs); ++subgraph) {
      const Subgraph& graph = model_.subgraphs[subgraph];
      std::vector<bool>& admitted = admitted_.emplace_back();
      for (int op = 0; op < std::ssize(graph.operators); ++op) {
        progress_.check();
        admitted.push_back(judge_without_shapes({subgraph, op}));
      }
    }
    rehearse_with(
        0, [&](const RehearsedNode& node) { judge_as_stored(node); },
        [&](int subgraph, int op) {
          return !complaints_.contains({subgraph, op}) && !doubts_.contains({subgraph, op});
        });
    if (!doubts_.empty()) settle_doubts();
    std::vector<Obstacle> obstacles = find_unset_state(model_);
    for (auto& [key, complaint] : complaints_) {
      obstacles.push_back({complaint.cause, key.first, key.second, std::move(complaint.detail)});
    }
    std::ranges::stable_sort(obstacles, {}, [](const Obstacle& obstacle) {
      return NodeKey(obstacle.subgraph, obstacle.op);
    });
    return obstacles;
  }

 private:
  // A node keeps its worst complaint.
  void note(NodeKey key, std::optional<Complaint> complaint) {
    if (!complaint) return;
    const auto [entry, is_new] = complaints_.try_emplace(key, *complaint);
    if (!is_new && entry->second.cause >= Cause::OtherRuntime &&
        complaint->cause < entry->second.cause) {
      entry->second = std::move(*complaint);
    }
  }

  bool afford_scales(NodeKey key) {
    if (scales_left_ < 0) return false;
    const Subgraph& graph = model_.subgraphs[key.first];
    const Operator& op = graph.operators[key.second];
    for (const auto* ports : {&op.inputs, &op.outputs}) {
      for (const int index : *ports) {
        if (index != kNone) scales_left_ -= std::ssize(graph.tensors[index].quantization->scales);
      }
    }
    if (scales_left_ < 0) note(key, limit_complaint());
    return scales_left_ >= 0;
  }

  // Returns whether the node's kernel can be asked.
  bool judge_without_shapes(NodeKey key) {
    const Subgraph& graph = model_.subgraphs[key.first];
    const Operator& op = graph.operators[key.second];
    if (!afford_scales(key) || has_faulty_parts(graph, op) || has_invalid_scales(graph, op))
      return false;
    note(key, complaint_about_call(model_, graph, op));
    if (auto complaint = complaint_about_runtime(graph, op)) {
      note(key, std::move(complaint));
      return true;
    }
    if (auto complaint = complaint_about_types(graph, op)) {
      note(key, std::move(complaint));
      return false;
    }
    auto scales = complaint_about_scales(graph, op);
    auto demanded = complaint_of([&] { kernels::demand_of_file(graph, op); });
    if (scales && scales->cause == Cause::FixedScale) demanded.reset();
    if (demanded && scales) demanded->cause = Cause::SharedScale;
    note(key, std::move(demanded));
    note(key, std::move(scales));
    return true;
  }

  static std::optional<Complaint> complaint_with_shapes(const RehearsedNode& rehearsed) {
    if (!rehearsed.failure.empty()) return Complaint{Cause::Operands, rehearsed.failure};
    const Node& node = rehearsed.node;
    if (complaint_about_runtime(*node.graph, *node.op)) return std::nullopt;
    auto complaint = complaint_about_axes(node);
    if (!complaint) complaint = complaint_of([&] { kernels::demand_of_shapes(node); });
    if (complaint) return complaint;
    return complaint_of([&] { kernels::demand_of_xnnpack(node); }, Cause::FailsInXnnpack);
  }

  void judge_as_stored(const RehearsedNode& rehearsed) {
    const NodeKey key{rehearsed.subgraph, rehearsed.op};
    auto complaint = complaint_with_shapes(rehearsed);
    const bool varies = rehearsed.varies != RehearsedShape::Varies::Never;
    if (complaint && complaint->cause == Cause::Operands && varies) {
      doubts_.emplace(key, std::move(complaint->detail));
    } else if (complaint || varies) {
      note(key, std::move(complaint));
    } else {
      note(key, unlike_stated_shape(rehearsed.node));
    }
  }

  // A node that fails at the stored size of an open dimension may work at the size that it is meant
  // for. It is at fault if another size gives the same failure, or if another batch fails too.
  void settle_doubts() {
    rehearse_with(kOtherOpenSize, [&](const RehearsedNode& rehearsed) {
      const NodeKey key{rehearsed.subgraph, rehearsed.op};
      const auto complaint = complaint_with_shapes(rehearsed);
      const auto doubt = doubts_.find(key);
      if (!complaint || doubt == doubts_.end()) return;
      using enum RehearsedShape::Varies;
      if ((complaint->detail == doubt->second && rehearsed.varies != WithRank) ||
          (rehearsed.varies == WithBatch && facts_of(*rehearsed.node.op).sizes.empty())) {
        note(key, Complaint{Cause::Operands, doubt->second});
      }
    });
    for (auto& [key, detail] : doubts_) note(key, Complaint{Cause::NeedsResize, std::move(detail)});
  }

  void rehearse_with(std::int64_t open_size, std::function<void(const RehearsedNode&)> on_node,
                     std::function<bool(int, int)> skips_like = {}) {
    rehearse(model_,
             {.open_size = open_size,
              .admits = [&](int subgraph, int op) -> bool { return admitted_[subgraph][op]; },
              .on_node = std::move(on_node),
              .skips_like = std::move(skips_like),
              .on_limit = [&](int subgraph, int op) { note({subgraph, op}, limit_complaint()); }},
             progress_);
  }

  const Model& model_;
  const Progress& progress_;
  std::vector<std::vector<bool>> admitted_;
  std::int64_t scales_left_ = kMostValuesRead;
  std::map<NodeKey, Complaint> complaints_;
  std::map<NodeKey, std::string> doubts_;
};

}  // namespace

std::vector<Obstacle> find_obstacles(const Model& model, const Progress& progress) {
  return ObstacleFinder(model, progress).run();
}

std::optional<std::string> obstacle_warning(const Model& model, int subgraph,
                                            const Progress& progress) {
  std::vector<bool> is_run(model.subgraphs.size());
  for (const int index : reachable_subgraphs(model, subgraph)) is_run[index] = true;
  std::vector<Obstacle> fatal = find_obstacles(model, progress);
  std::erase_if(fatal, [&](const Obstacle& each) {
    return each.cause > Cause::OtherRuntime || !is_run[each.subgraph];
  });
  if (fatal.empty()) return std::nullopt;
  const Obstacle& first = fatal.front();
  return fmt::format(
      "TensorFlow Lite 2.19 refuses or miscomputes {} of this model, starting with node {} ({}){}: "
      "{}",
      counted(fatal.size(), "node"), first.op,
      printable(model.subgraphs[first.subgraph].operators[first.op].name),
      first.subgraph == subgraph ? "" : fmt::format(" of subgraph {}", first.subgraph),
      first.detail);
}

}  // namespace litelens
