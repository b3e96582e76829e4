#pragma once

#include <vector>

#include "core/analysis/targets/micro/loading.h"
#include "core/analysis/targets/rule_table.h"

// The conditions of the table in micro_rules.cpp. Each says what is wrong, or nothing.
namespace litelens::micro {

// In place of an input's position.
inline constexpr int kResult = -1;

using Types = std::vector<Type>;

// micro_operand_conditions.cpp: which operands there are, and where they are stored.
std::string no_kernel(const Operands& node);
std::string is_damaged(const Operands& node);
std::string has_custom_options(const Operands& node);
std::string has_intermediates(const Operands& node);
Condition needs_inputs(std::vector<int> positions);
Condition needs_constants(std::vector<int> positions);
Condition needs_variables(std::vector<int> positions);
Condition rank_between(int position, std::size_t least, std::size_t most);
std::string lstm_variant(const Operands& node);
std::string fused_activation(const Operands& node);
std::string both_resize_modes(const Operands& node);
std::string several_classes_a_box(const Operands& node);
std::string scattered_reverse_axes(const Operands& node);
Condition weights_outside(const FileLayout& layout);
std::string sparse_weights(const Operands& node);
Condition compressed_inputs(bool unpacked);

// micro_type_conditions.cpp: types and scales. An input that is left out passes.
Condition type_among(int position, Types types);
Condition types_alike(int position, int other);
std::string all_types_alike(const Operands& node);
Condition weights_fit(int input, Types for_int8);
std::string quantize_pair(const Operands& node);
std::string quantized_int32(const Operands& node);
Condition needs_scale(std::vector<int> positions);
std::string int16_zero_points(const Operands& node);
Condition quantized_like_result(Types types, std::vector<int> positions, double tolerance = 0);
Condition fixed_result(Type input, Type result, double scale, std::int64_t zero_point,
                       double tolerance);
std::string logistic_zero_point(const Operands& node);
std::string int16_curve_scales(const Operands& node);
std::string pads_with_raw_zeros(const Operands& node);
std::string hard_swish_scales(const Operands& node);
std::string dense_scales(const Operands& node);
std::string embedding_zero_point(const Operands& node);
Condition one_scale(int position);
Condition bias_fits(int input, int bias, Types for_int16);

// micro_shape_conditions.cpp: the runtime never works a shape out, but uses the stored one.
std::string stored_shape_differs(const Operands& node);
std::string stored_ends_differ(const Operands& node);    // The batch or the channels.
std::string stored_count_differs(const Operands& node);  // From that of its input.
std::string computed_count_differs(const Operands& node);
std::string unbroadcast_count_differs(const Operands& node);
std::string stored_too_small(const Operands& node);
std::string no_room_for_boxes(const Operands& node);
std::string empty_result(const Operands& node);
Condition values_per_axis(int position, std::uint64_t count);
std::string slice_masks(const Operands& node);

// "its filter", "its output"
std::string operand_text(const Operands& node, int position);
const Tensor& operand_at(const Operands& node, int position);

}  // namespace litelens::micro
