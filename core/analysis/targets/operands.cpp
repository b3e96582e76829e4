#include "core/analysis/targets/operands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/model/tensor_values.h"

namespace litelens {
namespace {

const Tensor& absent_operand() {
  static const Tensor absent{.type = Type::Unknown};
  return absent;
}

}  // namespace

bool unpacks_float16_weights(const Subgraph& graph, const Operator& op) {
  if (op.code != Op::DEQUANTIZE || op.input(0) == kNone || op.outputs.empty()) return false;
  const Tensor& weights = graph.tensors[op.inputs[0]];
  return weights.type == Type::Float16 && weights.is_constant();
}

Operands::Operands(const JudgedGraph& judged, const Operator& op) : judged_(judged), op_(&op) {
  for (int i = 0; i < inputs(); ++i) {
    if (op.inputs[i] != kNone) ++(is_constant(i) ? constant_inputs_ : runtime_inputs_);
  }
}

const Tensor& Operands::input(int position) const {
  const int index = op_->input(position);
  if (index == kNone) return absent_operand();
  const Tensor& tensor = graph().tensors[index];
  if (tensor.producer == kNone || !judged_.reads_float16_weights) return tensor;
  const Operator& producer = graph().operators[tensor.producer];
  return unpacks_float16_weights(graph(), producer) ? graph().tensors[producer.inputs[0]] : tensor;
}

const Tensor& Operands::output(int position) const {
  return position < outputs() ? graph().tensors[op_->outputs[position]] : absent_operand();
}

int Operands::index_of(const Tensor& tensor) const {
  return &tensor == &absent_operand() ? kNone : static_cast<int>(&tensor - graph().tensors.data());
}

const PreparedTensor* Operands::prepared(const Tensor& tensor) const {
  const int index = index_of(tensor);
  return judged_.prepared == nullptr || index == kNone ? nullptr
                                                       : &judged_.prepared->tensors[index];
}

Storage Operands::storage(const Tensor& tensor) const {
  if (const PreparedTensor* known = prepared(tensor)) return known->storage;
  if (tensor.is_constant()) return Storage::Constant;
  return tensor.is_variable ? Storage::Variable : Storage::Arena;
}

bool Operands::has_rank(const Tensor& tensor) const {
  const PreparedTensor* known = prepared(tensor);
  return known == nullptr || known->has_rank;
}

bool Operands::is_placeholder(const Tensor& tensor, std::size_t axis) const {
  const Shape& signature = tensor.display_shape();
  if (axis >= signature.size() || signature[axis] >= 0) return false;
  return judged_.prepared == nullptr || !judged_.prepared->shapes.is_worked_out[index_of(tensor)];
}

std::optional<std::vector<std::int64_t>> Operands::integers(int position, std::int64_t most) const {
  const Tensor& tensor = input(position);
  if (tensor.data.empty() || !is_integer(tensor.type) || tensor.blocking_fault() != nullptr) {
    return std::nullopt;
  }
  const TensorValues values(graph(), index_of(tensor));
  if (values.size() > most) return std::nullopt;
  // Leaves room for sums of a few, and is far beyond any size.
  constexpr double kLargest = 1e15;
  std::vector<std::int64_t> result(values.size());
  for (std::int64_t i = 0; i < values.size(); ++i) {
    result[i] =
        static_cast<std::int64_t>(std::clamp(values.at(i, Reading::Stored), -kLargest, kLargest));
  }
  return result;
}

std::vector<Operands::Port> Operands::ports() const {
  std::vector<Port> ports;
  ports.reserve(op_->inputs.size() + op_->outputs.size());
  for (int i = 0; i < inputs(); ++i) {
    if (op_->inputs[i] != kNone) ports.push_back({&input(i), true, i});
  }
  for (int i = 0; i < outputs(); ++i) ports.push_back({&output(i), false, i});
  return ports;
}

std::string Operands::port_text(const Port& port) {
  return fmt::format("{} {}", port.is_input ? "input" : "output", port.position);
}

std::int64_t Operands::option(std::string_view name) const {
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
