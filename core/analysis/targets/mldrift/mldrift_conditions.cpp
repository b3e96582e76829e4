#include "core/analysis/targets/mldrift/mldrift_conditions.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/analysis/targets/gpu/gpu_layout.h"
#include "core/analysis/targets/mldrift/mldrift.h"
#include "core/analysis/targets/words.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens::mldrift {
namespace {

constexpr std::string_view kAttention = "odml.scaled_dot_product_attention";
constexpr std::string_view kFloatComposites =
    "custom_call.rotary_positional_embedding odml.group_norm odml.rms_norm "
    "odml.scaled_dot_product_attention";
constexpr std::string_view kIndexedComposites =
    "moe odml.cache_update odml.rope odml.runtime_bmm odml.sdpa_transposed";

constexpr std::string_view kAnyPrecision =
    "BITCAST CAST CONCATENATION DYNAMIC_UPDATE_SLICE GATHER PACK PAD PADV2 RESHAPE REVERSE_V2 "
    "SELECT "
    "SELECT_V2 SLICE STABLEHLO_BROADCAST_IN_DIM STRIDED_SLICE TRANSPOSE";
constexpr std::string_view kSignedIntegers =
    "ABS ADD ATAN2 COS DIV FLOOR_DIV FLOOR_MOD MAXIMUM MINIMUM MUL NEG REDUCE_MAX REDUCE_MIN "
    "REDUCE_PROD RIGHT_SHIFT SIGN SIN STABLEHLO_CLAMP STABLEHLO_REMAINDER STABLEHLO_SHIFT_LEFT SUB "
    "SUM TILE";
constexpr std::string_view kBrainFloats =
    "ABS ADD ATAN2 CEIL CONV_2D COS DIV EXP FLOOR LOG LOGISTIC MAXIMUM MINIMUM MUL NEG POW ROUND "
    "RSQRT SIGN SIN SQRT STABLEHLO_CBRT STABLEHLO_CLAMP SUB TANH";
constexpr std::string_view kLogical = "BITWISE_XOR LOGICAL_AND LOGICAL_NOT LOGICAL_OR";

bool is_signed_word(Type type) {
  return type == Type::Int8 || type == Type::Int16 || type == Type::Int32;
}

bool is_packed_weight(Type type) {
  return type == Type::Int8 || type == Type::Int4 || type == Type::Int2;
}

std::string_view composite_name(const Operator& op) {
  return op.is_custom() ? std::string_view(op.name) : op.options["name"].text();
}

bool takes_type(const Operator& op, Type type, bool is_input) {
  if (op.code == Op::REDUCE_ALL || op.code == Op::REDUCE_ANY) return type == Type::Bool;
  if (op.code == Op::ARG_MAX && !is_input) return type == Type::Int32;
  if (has_word(kLogical, op.name)) return type == Type::Bool || is_signed_word(type);
  if (gpu::is_gpu_float(type) || type == Type::Int8 || type == Type::UInt8) return true;
  if (is_input && (type == Type::Bool || is_packed_weight(type))) return true;

  const bool is_word = is_signed_word(type) || type == Type::UInt16 || type == Type::UInt32;
  if (has_word(kAnyPrecision, op.name)) {
    return is_word || type == Type::Bool || type == Type::BFloat16;
  }
  if (has_trait(op, Trait::Compares)) return is_input ? is_word : type == Type::Bool;
  if (type == Type::BFloat16) return has_word(kBrainFloats, op.name);
  if (has_word(kSignedIntegers, op.name)) return is_signed_word(type);
  if (type != Type::Int32) return false;
  if (!is_input) return op.code == Op::TOPK_V2;
  return op.code == Op::EMBEDDING_LOOKUP || op.code == Op::ONE_HOT ||
         has_word(kIndexedComposites, composite_name(op));
}

}  // namespace

std::string no_implementation(const Operands& node) {
  if (mldrift_rules().lists("mldrift-version", node.op())) return {};
  if (node.op().is_flex()) return "is a TensorFlow (Flex) operator, which ML Drift cannot run";
  if (node.op().is_custom()) return "is a custom operator that ML Drift does not know";
  return "has no implementation in ML Drift";
}

std::string unknown_composite(const Operands& node) {
  const std::string_view name = composite_name(node.op());
  if (has_word(kFloatComposites, name) || has_word(kIndexedComposites, name)) return {};
  return fmt::format("stands for \"{}\", for which ML Drift has no kernel", printable(name));
}

std::string attention_shapes(const Operands& node) {
  if (composite_name(node.op()) != kAttention) return {};
  if (node.inputs() != 3 && node.inputs() != 4) {
    return fmt::format("needs 3 or 4 inputs for attention, but has {}", node.inputs());
  }
  const auto layout = [&](int position) { return gpu::layout_of(node.input(position).shape); };
  if (layout(1) != layout(2) || layout(0)[gpu::kChannels] != layout(1)[gpu::kChannels]) {
    return fmt::format(
        "needs keys and values of one shape, as deep as the queries, but has {}, {} "
        "and queries of {}",
        shape_text(node.input(1).shape), shape_text(node.input(2).shape),
        shape_text(node.input(0).shape));
  }
  if (node.inputs() == 3 || layout(3)[gpu::kChannels] == layout(1)[1]) return {};
  return fmt::format("needs a mask that ends in the {} positions of its keys, but has {}",
                     layout(1)[1], shape_text(node.input(3).shape));
}

std::string tensor_types(const Operands& node) {
  for (const auto& port : node.ports()) {
    const Tensor& tensor = *port.tensor;
    if (node.storage(tensor) != Storage::Arena ||
        takes_type(node.op(), tensor.type, port.is_input)) {
      continue;
    }
    return fmt::format("has the type {} on {}, which ML Drift does not take there",
                       type_name(tensor.type), Operands::port_text(port));
  }
  return {};
}

std::string scalar_broadcast(const Operands& node) {
  const Shape& left = node.input(0).shape;
  const Shape& right = node.input(1).shape;
  if (node.runtime_inputs() != 2 || left.empty() == right.empty()) return {};
  return fmt::format("cannot broadcast a runtime scalar to {}",
                     shape_text(left.empty() ? right : left));
}

std::string constant_operand(const Operands& node) {
  if (node.runtime_inputs() == 0) return "has only constant inputs";
  for (const int position : {0, 1}) {
    if (!node.is_constant(position)) continue;
    const Tensor& tensor = node.input(position);
    if (tensor.sparsity) return fmt::format("has a sparse constant as input {}", position);
    const bool is_small_integer =
        tensor.type == Type::Int8 || tensor.type == Type::UInt8 || tensor.type == Type::Int4;
    if (element_count(tensor.shape) != 1 || gpu::is_gpu_float(tensor.type) ||
        tensor.type == Type::Int32 || (is_small_integer && tensor.is_quantized())) {
      continue;
    }
    return fmt::format("has a single constant of {} as input {}, which must be float or int32",
                       type_name(tensor.type), position);
  }
  return {};
}

std::string constant_matmul(const Operands& node) {
  if (!node.is_constant(0)) return {};
  return fmt::format("has a constant first input ({})", shape_text(node.input(0).shape));
}

std::string dequantize_form(const Operands& node) {
  const Tensor& input = node.input(0);
  if (!node.is_constant(0))
    return input.is_quantized() ? "" : "has a runtime input without a scale";
  if (input.shape.size() >= 2) return {};
  return fmt::format("needs a constant of rank 2 to 4, but has {}", shape_text(input.shape));
}

std::string weights_type(const Operands& node) {
  const bool is_dense = node.op().code == Op::FULLY_CONNECTED;
  const int position = node.op().code == Op::DEQUANTIZE ? 0 : 1;
  const Tensor& weights = node.input(position);
  if (is_dense) {
    if (!weights.is_quantized() || is_packed_weight(weights.type) ||
        weights.quantization->kind == Quantization::Kind::Blockwise) {
      return {};
    }
  } else if (!node.is_constant(position) || gpu::is_gpu_float(weights.type) ||
             weights.type == Type::Int4 || weights.type == Type::Int8 ||
             weights.type == Type::UInt8 || weights.type == Type::Int32) {
    return {};
  }
  return fmt::format("has weights of {}, which ML Drift does not take there",
                     type_name(weights.type));
}

std::string embedding_form(const Operands& node) {
  const Tensor& table = node.input(1);
  if (node.input(0).shape.size() != 1) {
    return fmt::format("needs indices of rank 1, but has {}", shape_text(node.input(0).shape));
  }
  if (table.type == Type::Float32 && table.shape.size() >= 2) return {};
  const bool is_matrix = table.shape.size() == 2 ||
                         (table.shape.size() == 4 && table.shape[1] == 1 && table.shape[2] == 1);
  if (is_packed_weight(table.type) && table.is_quantized() && is_matrix) return {};
  return fmt::format(
      "needs a table of float32, or a matrix of signed integers with scales, but has "
      "{} {}",
      type_name(table.type), shape_text(table.shape));
}

std::string per_axis_table(const Operands& node) {
  const std::size_t scales = node.input(0).quantization->scales.size();
  return scales > 1 ? fmt::format("reads a table with {} per-axis scales", scales) : "";
}

std::string one_hot_form(const Operands& node) {
  if (auto reason = gpu::one_hot_axis(node); !reason.empty()) return reason;
  const Shape& shape = node.input(0).shape;
  if (shape.size() < 4 || shape[3] == 1) return {};
  return fmt::format("needs size 1 in dimension 3 of its indices, but they are {}",
                     shape_text(shape));
}

// A constant matrix makes it a dense layer, on a path that reads no options.
std::string transposed_weights(const Operands& node) {
  static const Condition ignored = gpu::ignores_options({"adj_x", "adj_y"});
  return node.is_constant(1) && node.input(1).shape.size() == 2 ? ignored(node) : "";
}

std::string missing_from_shared_checks(const Operands& /*node*/) {
  return "has a kernel in ML Drift, but is missing from a list that ML Drift consults first, so it "
         "may stay on the CPU";
}

}  // namespace litelens::mldrift
