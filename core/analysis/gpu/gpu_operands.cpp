#include "core/analysis/gpu/gpu_operands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace litelens {
namespace {

const Tensor& absent_gpu_operand() {
  static const Tensor absent{.type = Type::Unknown};
  return absent;
}

}  // namespace

bool unpacks_float16_weights(const Subgraph& graph, const Operator& op) {
  if (op.code != Op::DEQUANTIZE || op.input(0) == kNone || op.outputs.empty()) return false;
  const Tensor& weights = graph.tensors[op.inputs[0]];
  return weights.type == Type::Float16 && weights.is_constant();
}

GpuOperands::GpuOperands(const Subgraph& graph, const Operator& op) : graph_(&graph), op_(&op) {
  for (int i = 0; i < inputs(); ++i) {
    if (op.inputs[i] != kNone) ++(is_constant(i) ? constant_inputs_ : runtime_inputs_);
  }
}

const Tensor& GpuOperands::input(int position) const {
  const int index = op_->input(position);
  if (index == kNone) return absent_gpu_operand();
  const Tensor& tensor = graph_->tensors[index];
  if (tensor.producer == kNone) return tensor;
  const Operator& producer = graph_->operators[tensor.producer];
  return unpacks_float16_weights(*graph_, producer) ? graph_->tensors[producer.inputs[0]] : tensor;
}

const Tensor& GpuOperands::output(int position) const {
  return position < outputs() ? graph_->tensors[op_->outputs[position]] : absent_gpu_operand();
}

std::vector<GpuOperands::Port> GpuOperands::ports() const {
  std::vector<Port> ports;
  ports.reserve(op_->inputs.size() + op_->outputs.size());
  for (int i = 0; i < inputs(); ++i) {
    if (op_->inputs[i] != kNone) ports.push_back({&input(i), true, i});
  }
  for (int i = 0; i < outputs(); ++i) ports.push_back({&output(i), false, i});
  return ports;
}

std::string GpuOperands::port_text(const Port& port) {
  return fmt::format("{} {}", port.is_input ? "input" : "output", port.position);
}

std::int64_t GpuOperands::option(std::string_view name) const {
  if (!op_->is_custom()) return op_->options[name].integer();
  static constexpr std::array<std::string_view, 6> kWords = {
      "padding",      "stride_w",      "stride_h",
      "filter_width", "filter_height", "fused_activation_function"};
  const auto word = std::ranges::find(kWords, name);
  if (word == kWords.end()) return 0;
  const auto bytes = slice(op_->custom_options, (word - kWords.begin()) * sizeof(std::int32_t),
                           sizeof(std::int32_t));
  return bytes ? load<std::int32_t>(*bytes, 0) : 0;
}

}  // namespace litelens
