#pragma once

#include <span>
#include <string_view>

#include "core/edit/node_rewrite.h"

namespace litelens {

struct GpuRewrite {
  std::string_view done;  // Follows the operators' names: "became RESHAPE".

  // Changes nothing, and returns false, unless it applies to the operator.
  bool (*apply)(NodeRewrite& node);
};

// In the order in which to try them.
std::span<const GpuRewrite> shape_rewrites();
std::span<const GpuRewrite> formula_rewrites();

}  // namespace litelens
