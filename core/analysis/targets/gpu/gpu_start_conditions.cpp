#include <fmt/format.h>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/analysis/targets/gpu/gpu_layout.h"
#include "core/base/text.h"

namespace litelens::gpu {
namespace {

constexpr int kLstmOutputState = 18;
constexpr int kLstmCellState = 19;

bool is_8_bit_at_runtime(const Operands& node, const Tensor& tensor) {
  return (tensor.type == Type::Int8 || tensor.type == Type::UInt8) &&
         node.storage(tensor) != Storage::Constant;
}

}  // namespace

std::string runtime_scalar(const Operands& node) {
  for (const auto& port : node.ports()) {
    const Tensor& tensor = *port.tensor;
    if (!tensor.shape.empty() || !node.has_rank(tensor) ||
        node.storage(tensor) == Storage::Constant) {
      continue;
    }
    return fmt::format("has a runtime tensor of rank 0, \"{}\", on {}", printable(tensor.name),
                       Operands::port_text(port));
  }
  return {};
}

std::string per_axis_activation(const Operands& node) {
  for (const auto& port : node.ports()) {
    const Tensor& tensor = *port.tensor;
    if (!is_8_bit_at_runtime(node, tensor) || tensor.quantization->scales.size() <= 1) continue;
    return fmt::format("has a runtime tensor with {} per-axis scales, \"{}\", on {}",
                       tensor.quantization->scales.size(), printable(tensor.name),
                       Operands::port_text(port));
  }
  return {};
}

std::string unscaled_activation(const Operands& node) {
  for (const auto& port : node.ports()) {
    const Tensor& tensor = *port.tensor;
    if (!is_8_bit_at_runtime(node, tensor) || !tensor.quantization->scales.empty()) continue;
    return fmt::format("has a runtime {} tensor without a scale, \"{}\", on {}",
                       type_name(tensor.type), printable(tensor.name), Operands::port_text(port));
  }
  return {};
}

std::string variable_input(const Operands& node) {
  for (int position = 0; position < node.inputs(); ++position) {
    const bool is_lstm_state =
        node.op().code == Op::LSTM && (position == kLstmOutputState || position == kLstmCellState);
    if (is_lstm_state || node.storage(node.input(position)) != Storage::Variable) continue;
    return fmt::format("reads the variable \"{}\", which on the GPU only LSTM in its full form can",
                       printable(node.input(position).name));
  }
  return {};
}

std::string grouped_runtime_weights(const Operands& node) {
  const Shape& input = node.input(0).shape;
  const Shape& filter = node.input(1).shape;
  if (node.is_constant(1) || input.size() != 4 || filter.size() != 4 || input[3] == filter[3]) {
    return {};
  }
  return fmt::format("is grouped ({} input channels, {} per filter) and has runtime weights",
                     input[3], filter[3]);
}

std::string fully_connected_channels(const Operands& node) {
  const Shape& input = node.input(0).shape;
  const Shape& weights = node.input(1).shape;
  if (!node.is_constant(1) || weights.size() != 2 || input.empty()) return {};
  if (node.is_placeholder(node.input(0), input.size() - 1)) return {};
  const std::int64_t channels = layout_of(input)[kChannels];
  if (channels == weights[1]) return {};
  return fmt::format("has weights for {}, but its input of {} has {}",
                     counted(weights[1], "channel"), shape_text(input), channels);
}

std::string lstm_batch(const Operands& node) {
  const std::int64_t batch = layout_of(node.input(kLstmCellState).shape)[0];
  return batch == 1 ? "" : fmt::format("needs a batch of 1, but has {}", batch);
}

std::string prelu_alpha(const Operands& node) {
  if (!node.is_constant(1)) return "needs its alpha as a constant, but it is not one";
  const Shape& input = node.input(0).shape;
  const Shape& alpha = node.input(1).shape;
  const Layout layout = layout_of(input);
  const Shape full{layout[1], layout[2], layout[3]};
  const Shape batched{1, layout[1], layout[2], layout[3]};
  const bool per_channel =
      !alpha.empty() && alpha.back() == full[2] && element_count(alpha) == full[2];
  if (input.empty() || per_channel || alpha == full || alpha == batched) return {};
  return fmt::format("has an alpha of {}, which is neither one per channel nor the full {}",
                     shape_text(alpha), shape_text(full));
}

std::string transpose_rank(const Operands& node) {
  return element_count(node.input(1).shape) == 1 ? "needs at least 2 axes, but has 1" : "";
}

std::string identical_inputs(const Operands& node) {
  if (node.op().input(0) == kNone || node.op().input(0) != node.op().input(1)) return {};
  return fmt::format("has the same tensor, \"{}\", as both inputs", printable(node.input(0).name));
}

}  // namespace litelens::gpu
