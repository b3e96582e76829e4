#pragma once

#include <string>
#include <vector>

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
Condition needs_back_end(std::string_view name);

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
std::string one_hot_axis(const Operands& node);
std::string one_hot_form(const Operands& node);
std::string paddings_shape(const Operands& node);
std::string resize_corners(const Operands& node);
std::string select_shapes(const Operands& node);
std::string select_operands(const Operands& node);
std::string slice_masks(const Operands& node);
std::string slice_rank(const Operands& node);
std::string softmax_beta(const Operands& node);

// Met only once the delegate builds its own graph: gpu_start_conditions.cpp.
std::string runtime_scalar(const Operands& node);
std::string per_axis_activation(const Operands& node);
std::string unscaled_activation(const Operands& node);
std::string variable_input(const Operands& node);
std::string grouped_runtime_weights(const Operands& node);
std::string fully_connected_channels(const Operands& node);
std::string lstm_batch(const Operands& node);
std::string prelu_alpha(const Operands& node);
std::string transpose_rank(const Operands& node);
std::string identical_inputs(const Operands& node);

// Likewise, about constants: gpu_constant_conditions.cpp.
Condition runtime_input_at(int position);
std::string constant_operands(const Operands& node);
std::string runtime_bias(const Operands& node);
std::string constant_type(const Operands& node);
std::string constants_of_rank_4(const Operands& node);
std::string constant_choices(const Operands& node);
std::string constant_batch(const Operands& node);
std::string constant_matmul(const Operands& node);

// Likewise, about the ranges of a STRIDED_SLICE: gpu_slice_conditions.cpp.
std::string slice_strides(const Operands& node);
std::string slice_bounds(const Operands& node);
std::string slice_first_axis(const Operands& node);

// Taken, and computed wrongly: gpu_result_conditions.cpp.
Condition ignores_options(std::vector<std::string_view> names);
std::string cumsum_axis(const Operands& node);
std::string mean_without_dimensions(const Operands& node);
std::string pad_value(const Operands& node);

bool is_gpu_float(Type type);

}  // namespace litelens::gpu
