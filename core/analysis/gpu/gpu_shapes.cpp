#include "core/analysis/gpu/gpu_shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"

namespace litelens {
namespace {

// The inputs whose values decide the size of the result.
std::vector<int> size_deciding_inputs(const Operator& op) {
  switch (op.code) {
    case Op::FILL:
    case Op::SPLIT:
    case Op::WHERE:
    case Op::TRANSPOSE_CONV:
    case Op::CONV_3D_TRANSPOSE:
    case Op::RANDOM_UNIFORM:
    case Op::RANDOM_STANDARD_NORMAL:
      return {0};
    case Op::ARG_MAX:
    case Op::ARG_MIN:
    case Op::BROADCAST_TO:
    case Op::DILATE:
    case Op::EXPAND_DIMS:
    case Op::MEAN:
    case Op::MIRROR_PAD:
    case Op::ONE_HOT:
    case Op::PAD:
    case Op::PADV2:
    case Op::REDUCE_ALL:
    case Op::REDUCE_ANY:
    case Op::REDUCE_MAX:
    case Op::REDUCE_MIN:
    case Op::REDUCE_PROD:
    case Op::RESHAPE:
    case Op::RESIZE_BILINEAR:
    case Op::RESIZE_NEAREST_NEIGHBOR:
    case Op::RFFT2D:
    case Op::SPARSE_TO_DENSE:
    case Op::SUM:
    case Op::TILE:
    case Op::TOPK_V2:
    case Op::TRANSPOSE:
      return {1};
    case Op::NON_MAX_SUPPRESSION_V4:
    case Op::NON_MAX_SUPPRESSION_V5:
    case Op::SCATTER_ND:
      return {2};
    case Op::MULTINOMIAL:
    case Op::SEGMENT_SUM:
      return {0, 1};
    case Op::BATCH_TO_SPACE_ND:
    case Op::SLICE:
    case Op::SPACE_TO_BATCH_ND:
    case Op::SPLIT_V:
    case Op::UNSORTED_SEGMENT_MAX:
    case Op::UNSORTED_SEGMENT_MIN:
    case Op::UNSORTED_SEGMENT_PROD:
    case Op::UNSORTED_SEGMENT_SUM:
      return {1, 2};
    case Op::RANGE:
      return {0, 1, 2};
    case Op::STRIDED_SLICE:
      return op.options["offset"].flag() ? std::vector{3} : std::vector{1, 2, 3};
    default:
      return {};
  }
}

// The runtime computes these while it prepares the graph, if it knows all their inputs by then.
// PACK and ADD are not among them, which is what makes most computed shapes dynamic.
bool computed_while_preparing(Op code) {
  return code == Op::BROADCAST_ARGS || code == Op::CONCATENATION || code == Op::GATHER ||
         code == Op::MUL || code == Op::RANGE || code == Op::REDUCE_PROD || code == Op::RESHAPE ||
         code == Op::STRIDED_SLICE || code == Op::TILE;
}

std::string dynamic_result_text(const Subgraph& graph, const Operator& op,
                                const std::vector<bool>& known) {
  constexpr std::string_view kLead = "has a result whose size is known only while running";
  if (op.outputs.empty()) return {};
  for (const int position : size_deciding_inputs(op)) {
    const int tensor = op.input(position);
    if (tensor == kNone || known[tensor]) continue;
    return fmt::format("{}, since it depends on the values of input {}, \"{}\"", kLead, position,
                       printable(graph.tensors[tensor].name));
  }
  const Tensor& output = graph.tensors[op.outputs[0]];
  const bool has_unknown_dimension =
      op.input(0) != kNone && graph.tensors[op.inputs[0]].is_dynamic();
  if ((op.code == Op::SLICE || op.code == Op::TOPK_V2) && has_unknown_dimension) {
    return fmt::format("{}, since its input of {} has an unknown dimension", kLead,
                       shape_text(graph.tensors[op.inputs[0]].display_shape()));
  }
  const bool is_dynamic = op.code == Op::UNIQUE || output.type == Type::String ||
                          (op.code == Op::READ_VARIABLE && output.shape.empty());
  return is_dynamic ? fmt::format("{}: \"{}\"", kLead, printable(output.name)) : "";
}

}  // namespace

std::vector<ShapeKnowledge> shape_knowledge(const Subgraph& graph) {
  std::vector<bool> known(graph.tensors.size());
  std::vector<bool> from_shapes(graph.tensors.size());
  for (std::size_t i = 0; i < known.size(); ++i) known[i] = graph.tensors[i].is_constant();

  std::vector<ShapeKnowledge> result;
  result.reserve(graph.operators.size());
  for (const Operator& op : graph.operators) {
    bool all_known = true;
    bool any_shape = false;
    bool only_shapes = true;
    for (const int tensor : op.inputs) {
      if (tensor == kNone) continue;
      all_known = all_known && known[tensor];
      any_shape = any_shape || from_shapes[tensor];
      only_shapes = only_shapes && (from_shapes[tensor] || graph.tensors[tensor].is_constant());
    }
    const bool reads_shape = op.code == Op::SHAPE || op.code == Op::RANK;
    result.push_back({dynamic_result_text(graph, op, known), reads_shape || any_shape});
    for (const int tensor : op.outputs) {
      known[tensor] = reads_shape || (all_known && computed_while_preparing(op.code));
      from_shapes[tensor] = reads_shape || (any_shape && only_shapes);
    }
  }
  return result;
}

}  // namespace litelens
