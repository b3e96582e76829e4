#pragma once

#include <functional>
#include <string>

#include "core/analysis/gpu/gpu_operands.h"

// The conditions that gpu_rules.cpp puts into its table. Each returns nothing if the operator
// passes, and otherwise the rest of a sentence that begins with the operator's name.
namespace litelens::gpu {

using Condition = std::function<std::string(const GpuOperands&)>;

// Shared by many operators: gpu_general_conditions.cpp.
std::string no_implementation(const GpuOperands& node);
Condition version_up_to(int limit);
Condition inputs_between(int least, int most);
Condition runtime_inputs_between(int least, int most);
Condition constant_inputs_are(int count);
Condition outputs_are(int count);
std::string two_operands(const GpuOperands& node);
Condition positive_options(std::string_view what, std::string_view height, std::string_view width);
std::string fused_activation(const GpuOperands& node);
std::string constant_axes(const GpuOperands& node);
std::string broadcast(const GpuOperands& node);
std::string tensor_ranks(const GpuOperands& node);
std::string tensor_types(const GpuOperands& node);

// For one family of operators: gpu_operator_conditions.cpp.
std::string block_size(const GpuOperands& node);
std::string bool_cast_neighbours(const GpuOperands& node);
std::string cast_types(const GpuOperands& node);
std::string comparison_consumer(const GpuOperands& node);
std::string cumsum_types(const GpuOperands& node);
std::string depthwise_shapes(const GpuOperands& node);
std::string depth_multiplier(const GpuOperands& node);
std::string dequantize_type(const GpuOperands& node);
std::string fully_connected_form(const GpuOperands& node);
std::string gather_indices(const GpuOperands& node);
std::string lstm_form(const GpuOperands& node);
std::string mirror_mode(const GpuOperands& node);
std::string one_hot_form(const GpuOperands& node);
std::string paddings_shape(const GpuOperands& node);
std::string resize_corners(const GpuOperands& node);
std::string select_operands(const GpuOperands& node);
std::string slice_masks(const GpuOperands& node);
std::string slice_rank(const GpuOperands& node);
std::string softmax_beta(const GpuOperands& node);

// Met only once the delegate builds its own graph: gpu_start_conditions.cpp.
std::string runtime_scalar(const GpuOperands& node);
std::string per_axis_activation(const GpuOperands& node);
std::string constant_matmul(const GpuOperands& node);
std::string grouped_runtime_weights(const GpuOperands& node);
std::string fully_connected_channels(const GpuOperands& node);
std::string prelu_alpha(const GpuOperands& node);
std::string slice_strides(const GpuOperands& node);
std::string identical_inputs(const GpuOperands& node);

bool is_gpu_float(Type type);

}  // namespace litelens::gpu
