#include "core/kernels/math/math_kernels.h"

namespace litelens {

std::vector<Type> types_where(const std::function<bool(Type)>& wanted) {
  std::vector<Type> types;
  for (int type = 0; type < static_cast<int>(Type::Unknown); ++type) {
    if (wanted(static_cast<Type>(type))) types.push_back(static_cast<Type>(type));
  }
  return types;
}

void add_math_kernels(Registry& registry) {
  add_unary_kernels(registry);
  add_binary_kernels(registry);
  add_conversion_kernels(registry);
}

}  // namespace litelens
