#pragma once

#include <optional>
#include <span>

#include "core/analysis/gpu/gpu_conditions.h"
#include "core/analysis/gpu/gpu_verdict.h"

namespace litelens {

struct GpuRule {
  std::string_view id;

  // Names with spaces between them. A custom operator's begins with "custom:", "Flex" stands for
  // every Flex operator, and "*" for all.
  std::string_view operators;

  gpu::Condition condition;
  std::string_view fix;
  GpuEffect effect = GpuEffect::Node;
};

// In the delegate's order: implementation, version, the operator's own checks, ranks and types,
// then what fails while it starts.
std::span<const GpuRule> gpu_rules();

// The delegate implements the operators that have a "gpu-version" rule.
bool gpu_implements(const Operator& op);

// The first rule that the operator fails.
std::optional<GpuWarning> first_gpu_warning(const Subgraph& graph, const Operator& op);

}  // namespace litelens
