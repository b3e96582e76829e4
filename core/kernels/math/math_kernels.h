#pragma once

#include "core/kernels/registry.h"

namespace litelens {

std::vector<Type> types_where(const std::function<bool(Type)>& wanted);

void add_unary_kernels(Registry& registry);
void add_binary_kernels(Registry& registry);
void add_conversion_kernels(Registry& registry);

}  // namespace litelens
