#include <fmt/format.h>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/analysis/targets/gpu/gpu_rules.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens::gpu {
namespace {

constexpr std::int64_t kSignBitActivation = 5;

bool broadcasts_on_gpu(const Shape& longer, const Shape& shorter) {
  if (shorter.size() <= 1 || shorter.size() == longer.size()) return true;
  if (longer.size() != 4) return false;
  if (shorter.size() == 3) return longer[0] == 1;
  return (longer[0] == 1 && shorter == Shape{1, 1}) || shorter == Shape{longer[0], longer[3]};
}

bool type_is_allowed(const Operator& op, const Operands::Port& port) {
  const Op code = op.code;
  const Type type = port.tensor->type;
  if (is_gpu_float(type) || type == Type::Int8 || type == Type::UInt8) return true;
  if (type == Type::Int32) {
    return code == Op::CAST || (port.is_input && (code == Op::ONE_HOT || code == Op::GATHER));
  }
  if (type != Type::Bool) return false;
  if (code == Op::CAST || code == Op::LOGICAL_AND) return true;
  return port.is_input ? code == Op::SELECT || code == Op::SELECT_V2
                       : has_trait(op, Trait::Compares);
}

}  // namespace

bool is_gpu_float(Type type) { return type == Type::Float32 || type == Type::Float16; }

std::string no_implementation(const Operands& node) {
  if (gpu_implements(node.op())) return {};
  if (node.op().is_flex())
    return "is a TensorFlow (Flex) operator, which is not supported on the GPU";
  if (node.op().is_custom()) return "is a custom operator that is not supported on the GPU";
  return "is not supported on the GPU: the delegate has no implementation of it";
}

std::string two_operands(const Operands& node) {
  if (node.runtime_inputs() >= 1 && node.runtime_inputs() + node.constant_inputs() == 2) return {};
  return fmt::format("needs two operands, at most one of them constant, but has {} and {}",
                     counted(node.runtime_inputs(), "runtime input"),
                     counted(node.constant_inputs(), "constant"));
}

Condition positive_options(std::string_view what, std::string_view height, std::string_view width) {
  return [=](const Operands& node) -> std::string {
    if (node.option(height) > 0 && node.option(width) > 0) return {};
    return fmt::format("needs a positive {}, but has {}×{}", what, node.option(height),
                       node.option(width));
  };
}

std::string fused_activation(const Operands& node) {
  if (node.option("fused_activation_function") != kSignBitActivation) return {};
  return "has the fused activation SIGN_BIT, which the GPU lacks";
}

std::string constant_axes(const Operands& node) {
  if (!node.is_constant(1)) return "needs its axes as a constant, but they are not one";
  if (node.input(1).type == Type::Int32) return {};
  return fmt::format("needs int32 axes, but these are {}", type_name(node.input(1).type));
}

std::string broadcast(const Operands& node) {
  const Shape& left = node.input(0).shape;
  const Shape& right = node.input(1).shape;
  if (left.size() >= right.size() ? broadcasts_on_gpu(left, right)
                                  : broadcasts_on_gpu(right, left)) {
    return {};
  }
  return fmt::format("cannot broadcast {} with {} on the GPU, since their ranks differ",
                     shape_text(left), shape_text(right));
}

std::string tensor_types(const Operands& node) {
  for (const auto& port : node.ports()) {
    const Tensor& tensor = *port.tensor;
    if (node.storage(tensor) != Storage::Arena || type_is_allowed(node.op(), port)) {
      continue;
    }
    return fmt::format("has the type {} on {}, where the GPU takes only float and 8-bit tensors",
                       type_name(tensor.type), Operands::port_text(port));
  }
  return {};
}

Condition needs_back_end(std::string_view name) {
  return [name](const Operands&) { return fmt::format("has a kernel only for {}", name); };
}

}  // namespace litelens::gpu
