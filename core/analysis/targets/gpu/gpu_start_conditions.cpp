#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"
#include "core/model/tensor_values.h"

namespace litelens::gpu {
namespace {

// An empty shape without has_rank may also mean that the converter did not know the shape, and
// then the runtime works it out. Only an operator that can drop every axis makes a scalar.
bool is_really_scalar(const Subgraph& graph, const Tensor& tensor) {
  if (!tensor.shape.empty()) return false;
  if (tensor.has_rank || tensor.producer == kNone) return true;
  const Operator& producer = graph.operators[tensor.producer];
  return has_trait(producer, Trait::DropsAxes) && producer.input(0) != kNone &&
         !graph.tensors[producer.inputs[0]].shape.empty();
}

// The delegate reads every shape as batch, height, width and channels.
Shape height_width_channels(const Shape& shape) {
  Shape result(3, 1);
  for (std::size_t i = 1; i < shape.size() && i <= 3; ++i) result[3 - i] = shape[shape.size() - i];
  return result;
}

}  // namespace

std::string runtime_scalar(const Operands& node) {
  for (const auto& port : node.ports()) {
    if (port.tensor->is_constant() || !is_really_scalar(node.graph(), *port.tensor)) continue;
    return fmt::format("has a runtime tensor of rank 0, \"{}\", on {}",
                       printable(port.tensor->name), Operands::port_text(port));
  }
  return {};
}

std::string per_axis_activation(const Operands& node) {
  for (const auto& port : node.ports()) {
    const Tensor& tensor = *port.tensor;
    if (tensor.is_constant() || tensor.quantization.scales.size() <= 1) continue;
    if (tensor.type != Type::Int8 && tensor.type != Type::UInt8) continue;
    return fmt::format("has a runtime tensor with {} per-axis scales, \"{}\", on {}",
                       tensor.quantization.scales.size(), printable(tensor.name),
                       Operands::port_text(port));
  }
  return {};
}

std::string constant_matmul(const Operands& node) {
  if (node.is_constant(0)) {
    return fmt::format("has a constant first input ({})", shape_text(node.input(0).shape));
  }
  const Shape& right = node.input(1).shape;
  if (!node.is_constant(1) || right.size() == 2) return {};
  return fmt::format("has a constant second input of rank {} ({}) where only rank 2 works",
                     right.size(), shape_text(right));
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
  // The file holds only a placeholder for a size that the runtime works out.
  const Shape& signature = node.input(0).display_shape();
  if (!signature.empty() && signature.back() < 0) return {};
  const std::int64_t channels = height_width_channels(input)[2];
  if (channels == weights[1]) return {};
  return fmt::format("has weights for {}, but its input of {} has {}",
                     counted(weights[1], "channel"), shape_text(input), channels);
}

std::string prelu_alpha(const Operands& node) {
  const Shape& input = node.input(0).shape;
  const Shape& alpha = node.input(1).shape;
  const Shape full = height_width_channels(input);
  Shape batched = full;
  batched.insert(batched.begin(), 1);
  const bool per_channel =
      !alpha.empty() && alpha.back() == full[2] && element_count(alpha) == full[2];
  if (input.empty() || per_channel || alpha == full || alpha == batched) return {};
  return fmt::format("has an alpha of {}, which is neither one per channel nor the full {}",
                     shape_text(alpha), shape_text(full));
}

std::string slice_strides(const Operands& node) {
  const Tensor& tensor = node.input(3);
  if (tensor.data.empty() || !is_integer(tensor.type) || tensor.blocking_fault() != nullptr) {
    return {};
  }
  const TensorValues strides(node.graph(), node.op().input(3));
  for (std::int64_t axis = 0; axis < std::min<std::int64_t>(strides.size(), 4); ++axis) {
    const double stride = strides.at(axis, Reading::Stored);
    if (stride <= 0) return fmt::format("has the stride {} on axis {}", stride, axis);
  }
  return {};
}

std::string needs_opencl(const Operands& /*node*/) {
  return "runs on the GPU only where there is OpenCL";
}

std::string identical_inputs(const Operands& node) {
  if (node.op().input(0) == kNone || node.op().input(0) != node.op().input(1)) return {};
  return fmt::format("has the same tensor, \"{}\", as both inputs", printable(node.input(0).name));
}

}  // namespace litelens::gpu
