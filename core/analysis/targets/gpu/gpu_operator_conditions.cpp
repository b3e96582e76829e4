#include <fmt/format.h>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/base/text.h"

namespace litelens::gpu {
namespace {

constexpr std::int64_t kTanhActivation = 4;

bool is_single_value(const Shape& shape) {
  return shape.empty() || (shape.size() == 1 && shape[0] <= 1);
}

std::string operand_text(const Tensor& tensor) {
  return fmt::format("{} {} {}", tensor.is_constant() ? "a constant" : "a runtime",
                     type_name(tensor.type), shape_text(tensor.shape));
}

std::string basic_lstm_form(const Operands& node) {
  if (node.constant_inputs() != 2 || node.runtime_inputs() != 3 || node.outputs() != 4) {
    return fmt::format(
        "needs 3 runtime inputs, 2 constants and 4 outputs in its basic form, but has {}, {} and "
        "{}",
        node.runtime_inputs(), node.constant_inputs(), node.outputs());
  }
  for (const char* clip : {"cell_clip", "proj_clip"}) {
    const double value = node.op().options[clip].real();
    if (value != 0)
      return fmt::format("cannot clip in its basic form, but {} is {:g}", clip, value);
  }
  return {};
}

}  // namespace

std::string block_size(const Operands& node) {
  if (node.option("block_size") > 1) return {};
  return fmt::format("needs a block size above 1, but has {}", node.option("block_size"));
}

std::string bool_cast_neighbours(const Operands& node) {
  const Tensor& input = node.input(0);
  if (input.type != Type::Bool || !is_gpu_float(node.output().type)) return {};
  if (input.producer == kNone)
    return "from bool needs an operator to produce its input, but none does";
  if (input.consumers.size() != 1) {
    return fmt::format("from bool must be the only reader of its input, which has {}",
                       counted(input.consumers.size(), "reader"));
  }
  if (node.output().consumers.size() == 1) return {};
  return fmt::format("from bool needs exactly one reader of its result, but has {}",
                     node.output().consumers.size());
}

std::string cast_types(const Operands& node) {
  const Type from = node.input(0).type;
  const Type to = node.output().type;
  const auto is_word = [](Type type) { return type == Type::Float32 || type == Type::Int32; };
  if ((from == Type::Bool && is_gpu_float(to)) || (is_gpu_float(from) && to == Type::Bool) ||
      (is_word(from) && is_word(to))) {
    return {};
  }
  return fmt::format(
      "from {} to {} is not supported: the GPU casts only between float and bool or int32",
      type_name(from), type_name(to));
}

std::string comparison_consumer(const Operands& node) {
  const auto& consumers = node.output().consumers;
  if (consumers.size() != 1) {
    return fmt::format("needs exactly one reader of its result, but has {}", consumers.size());
  }
  const Operator& next = node.graph().operators[consumers[0]];
  const Type result =
      next.outputs.empty() ? Type::Unknown : node.graph().tensors[next.outputs[0]].type;
  if ((next.code == Op::CAST || next.code == Op::SELECT || next.code == Op::SELECT_V2) &&
      is_gpu_float(result)) {
    return {};
  }
  return fmt::format("must feed a CAST or SELECT with a float result, but feeds {} giving {}",
                     printable(next.name), type_name(result));
}

std::string cumsum_types(const Operands& node) {
  const Type type = node.input(0).type;
  if (!is_gpu_float(type) || node.output().type != type) {
    return fmt::format("needs one float type in and out, but turns {} into {}", type_name(type),
                       type_name(node.output().type));
  }
  return constant_axes(node);
}

std::string depthwise_shapes(const Operands& node) {
  const Shape& input = node.input(0).shape;
  const Shape& filter = node.input(1).shape;
  const Shape& output = node.output().shape;
  if (input.size() != 4 || filter.size() != 4 || output.size() != 4 || input[0] != output[0] ||
      filter[3] != output[3]) {
    return fmt::format("has shapes that do not fit together: input {}, filter {}, output {}",
                       shape_text(input), shape_text(filter), shape_text(output));
  }
  const std::int64_t multiplier = node.option("depth_multiplier");
  if (output[3] != input[3] * multiplier) {
    return fmt::format("has {} output channels, but {} input channels and depth_multiplier {}",
                       output[3], input[3], multiplier);
  }
  const std::int64_t biases = element_count(node.input(2).shape).value_or(0);
  if (node.inputs() < 3 || biases == output[3]) return {};
  return fmt::format("needs a bias for each of its {} channels, but has {}", output[3],
                     node.op().input(2) == kNone ? 0 : biases);
}

std::string depth_multiplier(const Operands& node) {
  const std::int64_t multiplier = node.option("depth_multiplier");
  const Shape& input = node.input(0).shape;
  if (multiplier == 1 || input.empty() || input.back() == 1) return {};
  return fmt::format("takes depth_multiplier {} only with one input channel, but has {}",
                     multiplier, input.back());
}

std::string dequantize_type(const Operands& node) {
  return node.input(0).type == Type::Int16 ? "of int16 is not supported on the GPU" : "";
}

std::string fully_connected_form(const Operands& node) {
  if (node.option("weights_format") != 0) {
    return fmt::format("needs the default weights_format, but has {}",
                       value_text(node.op().options["weights_format"]));
  }
  if (node.is_constant(0)) return "needs a runtime tensor as input 0, but has a constant";
  const Shape& input = node.input(0).shape;
  if (node.option("keep_num_dims") == 0 || input.size() == node.output().shape.size()) return {};
  return fmt::format("has keep_num_dims, but turns {} into {}", shape_text(input),
                     shape_text(node.output().shape));
}

std::string gather_indices(const Operands& node) {
  const Tensor& indices = node.input(1);
  if (indices.shape.size() == 1 && indices.type == Type::Int32) return {};
  return fmt::format("needs int32 indices of rank 1, but has {} indices of rank {} ({})",
                     type_name(indices.type), indices.shape.size(), shape_text(indices.shape));
}

std::string lstm_form(const Operands& node) {
  if (node.op().options->is_null()) return "has no options in the file";
  if (node.option("kernel_type") != 0) {
    if (auto reason = basic_lstm_form(node); !reason.empty()) return reason;
  } else if ((node.inputs() != 20 && node.inputs() != 24) || node.outputs() != 1) {
    return fmt::format("needs 20 or 24 inputs and 1 output, but has {} and {}", node.inputs(),
                       node.outputs());
  }
  if (node.option("fused_activation_function") == kTanhActivation) return {};
  return fmt::format("needs the activation TANH, but has {}",
                     value_text(node.op().options["fused_activation_function"]));
}

std::string mirror_mode(const Operands& node) {
  const Value& mode = node.op().options["mode"];
  if (mode.is_null()) return "needs the mode REFLECT, but has no options in the file";
  if (mode.integer() == 0) return {};
  return fmt::format("needs the mode REFLECT, but has {}", value_text(mode));
}

// The delegate compares the axis with the last dimension's size, not with its position.
std::string one_hot_axis(const Operands& node) {
  const Shape& shape = node.input(0).shape;
  const std::int64_t axis = node.option("axis");
  if (axis == -1 || (!shape.empty() && axis == shape.back())) return {};
  return fmt::format("needs the axis -1, but has {}", axis);
}

std::string one_hot_form(const Operands& node) {
  const Shape& shape = node.input(0).shape;
  if (node.input(0).type != Type::Int32) {
    return fmt::format("needs int32 indices, but has {}", type_name(node.input(0).type));
  }
  if (auto reason = one_hot_axis(node); !reason.empty()) return reason;
  for (std::size_t i = shape.size() > 3 ? 1 : 0; i + 1 < shape.size(); ++i) {
    if (shape[i] == 1) continue;
    return fmt::format("needs size 1 in dimension {} of its indices, but they are {}", i,
                       shape_text(shape));
  }
  for (const int position : {2, 3}) {
    const Tensor& value = node.input(position);
    if (value.is_constant() && value.type == Type::Float32 && is_single_value(value.shape))
      continue;
    return fmt::format("needs one constant float32 as its {} value, but has {}",
                       position == 2 ? "on" : "off", operand_text(value));
  }
  return {};
}

std::string paddings_shape(const Operands& node) {
  const Shape& shape = node.input(1).shape;
  if (shape == Shape{4, 2} || shape == Shape{3, 2}) return {};
  return fmt::format("needs paddings of 4×2 or 3×2, but has {}", shape_text(shape));
}

std::string resize_corners(const Operands& node) {
  if (node.option("align_corners") == 0 || node.option("half_pixel_centers") == 0) return {};
  return "has both align_corners and half_pixel_centers";
}

std::string select_shapes(const Operands& node) {
  const Type condition = node.input(0).type;
  if (condition != Type::Bool && !is_gpu_float(condition)) {
    return fmt::format("needs a bool or float condition, but has {}", type_name(condition));
  }
  for (const int position : {1, 2}) {
    const Tensor& choice = node.input(position);
    if (choice.shape != node.output().shape && !is_single_value(choice.shape)) {
      return fmt::format("cannot broadcast input {} from {} to {} on the GPU", position,
                         shape_text(choice.shape), shape_text(node.output().shape));
    }
  }
  return {};
}

std::string select_operands(const Operands& node) {
  if (auto reason = select_shapes(node); !reason.empty()) return reason;
  for (const int position : {1, 2}) {
    const Tensor& choice = node.input(position);
    if (choice.is_constant() && choice.shape.size() == 2) {
      return fmt::format("takes no constant of rank 2, but input {} is {}", position,
                         operand_text(choice));
    }
  }
  return {};
}

std::string slice_masks(const Operands& node) {
  for (const char* mask : {"ellipsis_mask", "new_axis_mask", "shrink_axis_mask"}) {
    if (node.option(mask) == 0) continue;
    return fmt::format("needs {} 0 on the GPU, but has {}", mask, node.option(mask));
  }
  return {};
}

std::string slice_rank(const Operands& node) {
  const Shape& shape = node.input(0).shape;
  if (shape.size() == 3 || shape.size() == 4) return {};
  return fmt::format(
      "takes only tensors of 3 or 4 dimensions on the GPU, but its input has {} ({})",
      counted(shape.size(), "dimension"), shape_text(shape));
}

std::string softmax_beta(const Operands& node) {
  const double beta = node.op().options["beta"].real();
  if (beta == 1) return {};
  return fmt::format("needs beta 1 on the GPU, but has {}", static_cast<float>(beta));
}

}  // namespace litelens::gpu
