#include "core/model/operator_versions.h"

#include <algorithm>
#include <array>

#include "core/base/number.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// Comparisons are left out: their int8 kernels abort on a scale of 1 or more.
// clang-format off
constexpr IntegerKernel kIntegerKernels[] = {
    {Op::CONV_2D, 3, 4, Rescale::Product}, {Op::DEPTHWISE_CONV_2D, 3, 5, Rescale::Product},
    {Op::TRANSPOSE_CONV, 2, 2, Rescale::Product},
    {Op::FULLY_CONNECTED, 4, 7, Rescale::Product}, {Op::BATCH_MATMUL, 2, 3, Rescale::Product},

    {Op::ADD, 2, 3, Rescale::Linear}, {Op::SUB, 2, 5, Rescale::Linear},
    {Op::MUL, 2, 4, Rescale::Product}, {Op::SQUARED_DIFFERENCE, 2, 0, Rescale::Square},
    {Op::MEAN, 2, 3, Rescale::Linear}, {Op::SUM, 2, 0, Rescale::Linear},
    {Op::ABS, 2, 3}, {Op::RSQRT, 2, 3}, {Op::EXP, 2, 2}, {Op::LOG, 2, 2},
    {Op::ARG_MAX, 2}, {Op::ARG_MIN, 2},

    {Op::PRELU, 1, 0, Rescale::Linear}, {Op::LEAKY_RELU, 1, 2, Rescale::Linear},
    {Op::RELU, 2, 3, Rescale::Linear}, {Op::RELU6, 2, 3, Rescale::Linear},
    {Op::RELU_N1_TO_1, 1, 0, Rescale::Linear}, {Op::HARD_SWISH, 1, 0, Rescale::Linear},
    {Op::ELU, 1}, {Op::GELU, 2}, {Op::SOFTMAX, 2, 3}, {Op::LOGISTIC, 2, 3}, {Op::TANH, 2, 3},
    {Op::L2_NORMALIZATION, 2}, {Op::LOG_SOFTMAX, 2},

    {Op::MAX_POOL_2D, 2, 3}, {Op::AVERAGE_POOL_2D, 2, 3}, {Op::MAXIMUM, 2, 4}, {Op::MINIMUM, 2, 4},
    {Op::REDUCE_MAX, 2, 3}, {Op::REDUCE_MIN, 2, 3}, {Op::SELECT, 2, 2}, {Op::SELECT_V2, 1, 1},

    {Op::CONCATENATION, 2, 3}, {Op::PACK, 2, 3}, {Op::PAD, 2, 3}, {Op::PADV2, 2, 3},
    {Op::MIRROR_PAD, 2, 3}, {Op::RESIZE_BILINEAR, 2, 4}, {Op::RESIZE_NEAREST_NEIGHBOR, 2, 4},
    {Op::RESHAPE, 1, 1}, {Op::SQUEEZE, 1, 1}, {Op::EXPAND_DIMS, 1, 1}, {Op::TRANSPOSE, 2, 5},
    {Op::SLICE, 2, 4}, {Op::STRIDED_SLICE, 2, 1}, {Op::GATHER, 2, 4}, {Op::GATHER_ND, 1, 3},
    {Op::SPLIT, 2, 4}, {Op::SPLIT_V, 2, 1}, {Op::UNPACK, 2, 4}, {Op::SPACE_TO_BATCH_ND, 2, 4},
    {Op::BATCH_TO_SPACE_ND, 2, 4}, {Op::SPACE_TO_DEPTH, 2}, {Op::DEPTH_TO_SPACE, 2}, {Op::TILE, 3},
    {Op::BROADCAST_TO, 3, 3}, {Op::REVERSE_V2, 3, 1},

    {Op::QUANTIZE, 1, 2}, {Op::DEQUANTIZE, 2, 3},
};
// clang-format on

// Float input, int8 weights.
int dynamic_range_version(const Operator& op, const Tensor& weights) {
  const bool per_channel = weights.quantization->scales.size() > 1;
  const bool asymmetric = op.options["asymmetric_quantize_inputs"].flag();
  switch (op.code) {
    case Op::CONV_2D:
      return per_channel ? 5 : 2;
    case Op::DEPTHWISE_CONV_2D:
      return 6;
    case Op::FULLY_CONNECTED:
      return per_channel ? 12 : asymmetric ? 9 : 3;
    case Op::BATCH_MATMUL:
      return asymmetric ? 4 : 1;
    default:
      return op.version;
  }
}

int version_by_form(const Subgraph& graph, const Operator& op, const Tensor& data) {
  const auto option = [&](std::string_view name) { return op.options[name].flag(); };
  const auto from = [](int version, bool needed) { return needed ? version : 1; };
  const auto input = [&](std::size_t position) -> const Tensor& {
    return op.input(position) == kNone ? data : graph.tensors[op.input(position)];
  };
  switch (op.code) {
    case Op::CONV_2D:
      return from(6, !data.shape.empty() && !input(1).shape.empty() &&
                         data.shape.back() != input(1).shape.back());
    case Op::DEPTHWISE_CONV_2D:
      return from(2, op.options["dilation_w_factor"].integer() > 1 ||
                         op.options["dilation_h_factor"].integer() > 1);
    case Op::TRANSPOSE_CONV:
      return fused_activation_of(op).empty() ? from(3, op.input(3) != kNone) : 4;
    case Op::FULLY_CONNECTED:
      return op.inputs.size() == 2 ? 6 : from(5, option("keep_num_dims"));
    case Op::RESIZE_BILINEAR:
      return from(3, option("half_pixel_centers"));
    case Op::RESIZE_NEAREST_NEIGHBOR:
      return from(3, option("half_pixel_centers") || option("align_corners"));
    case Op::STRIDED_SLICE:
      return option("offset") ? 8 : from(6, option("ellipsis_mask") || option("new_axis_mask"));
    case Op::GATHER:
      return input(1).type == Type::Int16 ? 6 : from(5, option("batch_dims"));
    case Op::SPACE_TO_BATCH_ND:
    case Op::BATCH_TO_SPACE_ND:
      return from(3, data.shape.size() != 4);
    case Op::BROADCAST_TO:
      return 2;
    case Op::MUL:
      return from(3, has_one_scale(data) && has_one_scale(input(1)) &&
                         has_one_scale(graph.tensors[op.outputs[0]]) &&
                         data.quantization->scales[0] * input(1).quantization->scales[0] >=
                             graph.tensors[op.outputs[0]].quantization->scales[0]);
    default:
      return 1;
  }
}

std::array<int, 3> release_parts(std::string_view release) {
  std::array<int, 3> parts{};
  for (int& part : parts) {
    const std::size_t end = std::min(release.find('.'), release.size());
    part = number_from<int>(release.substr(0, end)).value_or(0);
    release.remove_prefix(std::min(end + 1, release.size()));
  }
  return parts;
}

}  // namespace

IntegerKernel integer_kernel(Op code) {
  const auto* row = std::ranges::find(kIntegerKernels, code, &IntegerKernel::code);
  return row == std::end(kIntegerKernels) ? IntegerKernel{code} : *row;
}

int least_version(const Subgraph& graph, const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  if (facts.data.empty() || op.input(facts.data.first()) == kNone || op.outputs.empty()) {
    return op.version;
  }
  const Tensor& data = graph.tensors[op.input(facts.data.first())];
  const Tensor& result = graph.tensors[op.outputs[0]];
  const IntegerKernel kernel = integer_kernel(op.code);
  if (op.code == Op::DEQUANTIZE && data.type == Type::Float16) return kernel.int16_version;
  if (op.code == Op::DEQUANTIZE && data.quantization->scales.size() > 1) return op.version;

  const Type type = op.code == Op::QUANTIZE ? result.type : data.type;
  const bool is_plain = facts.category != Category::Layer && facts.category != Category::Control &&
                        facts.category != Category::Quantization && !op.is_custom();
  int version = 0;
  if (type == Type::Int8 || type == Type::Int16) {
    version = kernel.version_for(type);
  } else if (type == Type::Float32 && (is_plain || kernel.int8_version > 0)) {
    version = 1;
  }
  if (const auto ports = layer_ports(graph, op)) {
    const Tensor& weights = graph.tensors[op.inputs[ports->weights]];
    if (weights.sparsity || (weights.type != type && weights.type != Type::Int8) ||
        op.options["quantized_bias_type"].flag() || op.options["weights_format"].flag()) {
      return op.version;
    }
    if (type == Type::Float32 && weights.type == Type::Int8) {
      version = dynamic_range_version(op, weights);
    }
  }
  if (version == 0) return op.version;
  version = std::max(version, version_by_form(graph, op, data));
  // Each operator took on more than four axes in a version of its own.
  const bool has_many_axes = std::max(data.shape.size(), result.shape.size()) > 4;
  return has_many_axes ? std::max(version, op.version) : version;
}

bool is_earlier_release(std::string_view a, std::string_view b) {
  return release_parts(a) < release_parts(b);
}

std::string_view first_runtime_release(const Subgraph& graph) {
  std::string_view latest;
  for (const Operator& op : graph.operators) {
    latest = std::max(latest, first_runtime_release(op), is_earlier_release);
  }
  return latest;
}

}  // namespace litelens
