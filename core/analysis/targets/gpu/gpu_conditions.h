#pragma once

#include <string>

#include "core/analysis/targets/rule_table.h"

// The conditions that gpu_rules.cpp puts into its table.
namespace litelens::gpu {

// Shared by many operators: gpu_general_conditions.cpp.
std::string no_implementation(const Operands& node);
std::string two_operands(const Operands& node);
Condition positive_options(std::string_view what, std::string_view height, std::string_view width);
std::string fused_activation(const Operands& node);
std::string constant_axes(const Operands& node);
std::string broadcast(const Operands& node);
std::string tensor_types(const Operands& node);

// For one family of operators: gpu_operator_conditions.cpp.
std::string block_size(const Operands& node);
std::string bool_cast_neighbours(const Operands& node);
std::string cast_types(const Operands& node);
std::string comparison_consumer(const Operands& node);
std::string cumsum_types(const Operands& node);
std::string depthwise_shapes(const Operands& node);
std::string depth_multiplier(const Operands& node);
std::string dequantize_type(const Operands& node);
std::string fully_connected_form(const Operands& node);
std::string gather_indices(const Operands& node);
std::string lstm_form(const Operands& node);
std::string mirror_mode(const Operands& node);
std::string one_hot_form(const Operands& node);
std::string paddings_shape(const Operands& node);
std::string resize_corners(const Operands& node);
std::string select_operands(const Operands& node);
std::string slice_masks(const Operands& node);
std::string slice_rank(const Operands& node);
std::string softmax_beta(const Operands& node);

// Met only once the delegate builds its own graph: gpu_start_conditions.cpp.
std::string runtime_scalar(const Operands& node);
std::string per_axis_activation(const Operands& node);
std::string constant_matmul(const Operands& node);
std::string grouped_runtime_weights(const Operands& node);
std::string fully_connected_channels(const Operands& node);
std::string prelu_alpha(const Operands& node);
std::string slice_strides(const Operands& node);
std::string identical_inputs(const Operands& node);

std::string needs_opencl(const Operands& node);

bool is_gpu_float(Type type);

}  // namespace litelens::gpu
