#pragma once

#include <string>

#include "core/analysis/targets/rule_table.h"

// The conditions in which ML Drift differs from the classic delegate.
namespace litelens::mldrift {

std::string no_implementation(const Operands& node);
std::string unknown_composite(const Operands& node);
std::string attention_shapes(const Operands& node);
std::string tensor_types(const Operands& node);
std::string scalar_broadcast(const Operands& node);
std::string constant_operand(const Operands& node);
std::string constant_matmul(const Operands& node);
std::string dequantize_form(const Operands& node);
std::string weights_type(const Operands& node);
std::string embedding_form(const Operands& node);
std::string per_axis_table(const Operands& node);
std::string one_hot_form(const Operands& node);
std::string transposed_weights(const Operands& node);
std::string missing_from_shared_checks(const Operands& node);

}  // namespace litelens::mldrift
