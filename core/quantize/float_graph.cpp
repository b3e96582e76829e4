#include "core/quantize/float_graph.h"

#include <algorithm>
#include <array>

#include "core/edit/fold_constants.h"
#include "core/model/operator_table.h"
#include "core/model/operator_versions.h"

namespace litelens {
namespace {

// The format's ActivationFunctionType.
std::optional<Value::Enum> as_fused_activation(Op code) {
  if (code == Op::RELU) return {{1, "RELU"}};
  if (code == Op::RELU_N1_TO_1) return {{2, "RELU_N1_TO_1"}};
  if (code == Op::RELU6) return {{3, "RELU6"}};
  return std::nullopt;
}

// TRANSPOSE_CONV has the option too, but only in a version that the GPU refuses.
bool can_fuse_activation(const Operator& op) {
  constexpr std::array kCodes{
      Op::CONV_2D, Op::DEPTHWISE_CONV_2D, Op::FULLY_CONNECTED, Op::ADD, Op::SUB, Op::MUL};
  return std::ranges::count(kCodes, op.code) > 0 && fused_activation_of(op).empty();
}

void fuse_activation(GraphDraft& draft, int index, const std::set<int>& keep) {
  const Operator& op = draft.op(index);
  const auto activation = as_fused_activation(op.code);
  if (!activation || op.input(0) == kNone || op.outputs.size() != 1) return;
  const Tensor& between = draft.tensor(op.inputs[0]);
  if (between.type != Type::Float32 || between.producer == kNone || between.consumers.size() != 1 ||
      std::ranges::count(draft.graph().outputs, op.inputs[0]) > 0 ||
      !can_fuse_activation(draft.op(between.producer)) ||
      keep.contains(draft.origin(between.producer))) {
    return;
  }
  draft.set_option(between.producer, "fused_activation_function", {*activation});
  draft.change_operator(between.producer).outputs = op.outputs;
  draft.remove(index);
}

void global_pool_to_mean(GraphDraft& draft, int index) {
  const Operator op = draft.op(index);
  if (op.code != Op::AVERAGE_POOL_2D || op.input(0) == kNone || op.outputs.size() != 1) return;
  const Shape in = draft.tensor(op.inputs[0]).display_shape();
  const Shape out = draft.tensor(op.outputs[0]).display_shape();
  if (in.size() != 4 || out.size() != 4 || out[1] != 1 || out[2] != 1 ||
      in[1] != op.options["filter_height"].integer() ||
      in[2] != op.options["filter_width"].integer() || !fused_activation_of(op).empty()) {
    return;
  }
  const int axes = draft.add_integers("height_and_width", Shape{1, 2});
  draft.replace(index,
                make_operator(Op::MEAN, {op.inputs[0], axes}, op.outputs, {{"keep_dims", {true}}}));
}

}  // namespace

void unpack_weights(const Model& source, GraphDraft& draft, const Progress& progress) {
  // Others, such as TILE or FILL, may be there to keep the file small.
  constexpr std::uint64_t kHarmlessBytes = 1 << 16;
  fold_constants(
      source, draft,
      [&](int index) {
        const Operator& op = draft.op(index);
        const std::uint64_t bytes = draft.tensor(op.outputs[0]).bytes();
        return has_trait(op, Trait::Unpacks) || bytes <= kHarmlessBytes ||
               (op.input(0) != kNone && bytes <= draft.tensor(op.inputs[0]).bytes());
      },
      progress);
}

bool has_builtin_form(const Subgraph& graph, const Operator& op) {
  if (op.name != "Convolution2DTransposeBias" || op.inputs.size() != 3 || op.outputs.size() != 1)
    return false;
  const Tensor& result = graph.tensors[op.outputs[0]];
  return !op.options["stride_w"].is_null() && result.shape.size() == 4 && !result.is_dynamic();
}

void use_builtin_layers(GraphDraft& draft) {
  for (int index = 0; index < draft.operator_count(); ++index) {
    if (!has_builtin_form(draft.graph(), draft.op(index))) continue;
    const Operator op = draft.op(index);
    const Tensor result = draft.tensor(op.outputs[0]);
    const int shape = draft.add_integers(result.name + "_shape", result.shape);
    Operator builtin =
        make_operator(Op::TRANSPOSE_CONV, {shape, op.inputs[1], op.inputs[0], op.inputs[2]},
                      op.outputs, op.options->fields());
    builtin.version = least_version(draft.graph(), builtin);
    draft.replace(index, std::move(builtin));
  }
  draft.settle();
}

void fuse_for_integers(GraphDraft& draft, const std::set<int>& keep) {
  for (int index = 0; index < draft.operator_count(); ++index) {
    if (keep.contains(draft.origin(index))) continue;
    fuse_activation(draft, index, keep);
    global_pool_to_mean(draft, index);
  }
  draft.settle();
}

}  // namespace litelens
