#include "core/quantize/layer.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/base/error.h"
#include "core/model/operator_versions.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

bool is_plain_float_constant(const Tensor& tensor) {
  return tensor.type == Type::Float32 && !tensor.data.empty() && !tensor.sparsity &&
         !tensor.is_activation && !tensor.is_variable;
}

}  // namespace

std::optional<Layer> float_layer(const Subgraph& graph, const Operator& op) {
  auto ports = layer_ports(graph, op);
  // Where the bias is, or would be.
  if (ports) ports->bias = facts_of(op).bias.first();
  if (!ports || ports->bias == kNone || integer_kernel(op.code).int8_version == 0 ||
      op.options["weights_format"].flag()) {
    return std::nullopt;
  }
  const Tensor& weights = graph.tensors[op.inputs[ports->weights]];
  const Shape& shape = weights.shape;
  if (!is_plain_float_constant(weights) ||
      graph.tensors[op.inputs[ports->input]].type != Type::Float32 ||
      shape.size() != (has_trait(op, Trait::MatrixProduct) ? 2U : 4U)) {
    return std::nullopt;
  }
  Layer layer{.ports = *ports, .outputs = static_cast<std::size_t>(shape[ports->channel_axis])};
  layer.group_inputs = layer.is_depthwise() ? 1 : shape.back();
  if (shape.size() == 4) {
    layer.height = shape[1];
    layer.width = shape[2];
  }
  const int bias = op.input(ports->bias);
  const bool bias_fits = bias == kNone || (is_plain_float_constant(graph.tensors[bias]) &&
                                           graph.tensors[bias].data.size() == 4 * layer.outputs);
  if (!bias_fits || weights.data.size() != 4 * layer.outputs * layer.columns()) return std::nullopt;
  return layer;
}

std::vector<float> float_values(const Subgraph& graph, int constant) {
  const TensorValues stored(graph, constant);
  require(stored.type() == Type::Float32, "tensor {} is not float32", constant);
  std::vector<float> values(stored.size());
  stored.copy_stored(0, std::as_writable_bytes(std::span(values)));
  return values;
}

std::vector<bool> layers_sharing_weights(const Subgraph& graph) {
  // Less than a tensor's own table is not worth sharing.
  constexpr std::size_t kLeastSharedBytes = 1024;
  std::vector<bool> shares(graph.operators.size());
  std::unordered_map<std::string_view, std::size_t> first_reader;
  for (std::size_t index = 0; index < shares.size(); ++index) {
    const Operator& op = graph.operators[index];
    const auto layer = float_layer(graph, op);
    if (!layer) continue;
    const Bytes data = graph.tensors[op.inputs[layer->ports.weights]].data;
    if (data.size() < kLeastSharedBytes) continue;
    const auto [first, is_new] = first_reader.try_emplace(as_text(data), index);
    if (!is_new) shares[first->second] = shares[index] = true;
  }
  return shares;
}

FloatWeights read_weights(const Subgraph& graph, const Operator& op, const Layer& layer) {
  const int bias = op.input(layer.ports.bias);
  FloatWeights weights{
      float_values(graph, op.inputs[layer.ports.weights]),
      bias == kNone ? std::vector<float>(layer.outputs) : float_values(graph, bias)};
  if (!layer.is_depthwise()) return weights;
  const std::vector<float> stored = weights.matrix;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    weights.matrix[i % layer.outputs * layer.columns() + i / layer.outputs] = stored[i];
  }
  return weights;
}

FloatWeights IntegerWeights::real() const {
  FloatWeights weights{std::vector<float>(matrix.size()), bias};
  const std::size_t columns = matrix.size() / scales.size();
  for (std::size_t row = 0; row < scales.size(); ++row) {
    dequantize_values(std::span(matrix).subspan(row * columns, columns), {scales[row]},
                      std::span(weights.matrix).subspan(row * columns, columns));
  }
  return weights;
}

float ScaleFloor::scale_for(float largest_weight, float bias) const {
  // Times any input's scale, it stays a normal float.
  constexpr double kSmallestScale = 1e-18;
  return static_cast<float>(std::max({double{largest_weight / kLargestWeightStep},
                                      per_bias * std::abs(bias), least, kSmallestScale}));
}

ScaleFloor scale_floor(double input_scale, double output_scale, Type activations) {
  // Both leave room for the sum of the products, and for a bias that is corrected afterwards.
  const double largest_bias = activations == Type::Int16 ? 0x1p44 : 0x1p29;
  constexpr double kLeastMultiplier = 0x1p-30;
  return {1 / (input_scale * largest_bias), kLeastMultiplier * output_scale / input_scale};
}

IntegerWeights round_weights(FloatWeights weights, std::size_t rows, const ScaleFloor& floor) {
  IntegerWeights rounded{std::vector<std::int8_t>(weights.matrix.size()), std::vector<float>(rows),
                         std::move(weights.bias)};
  const std::size_t columns = weights.matrix.size() / rows;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto values = std::span<const float>(weights.matrix).subspan(row * columns, columns);
    const auto [min, max] = std::ranges::minmax(values);
    rounded.scales[row] =
        floor.scale_for(std::max(-min, max), rounded.bias.empty() ? 0 : rounded.bias[row]);
    quantize_values(values, {rounded.scales[row]},
                    std::span(rounded.matrix).subspan(row * columns, columns));
  }
  return rounded;
}

void store_weights(GraphDraft& draft, int op, const Layer& layer, const IntegerWeights& weights) {
  const int stored = draft.add_like(draft.op(op).inputs[layer.ports.weights], "");
  draft.set_values(stored, Type::Int8, in_file_order(weights.matrix, layer));
  draft.change_tensor(stored).quantization = Quantization{
      .kind = layer.outputs > 1 ? Quantization::Kind::PerAxis : Quantization::Kind::PerTensor,
      .scales = weights.scales,
      .zero_points = std::vector<std::int64_t>(layer.outputs),
      .axis = layer.ports.channel_axis,
      .declared_axis = layer.ports.channel_axis};
  draft.change_operator(op).inputs[layer.ports.weights] = stored;
}

}  // namespace litelens
