#pragma once

#include <optional>

#include "app/commands/inspect_json.h"
#include "core/analysis/gpu/gpu_verdict.h"
#include "core/analysis/health/finding.h"

namespace litelens {

// Adds subgraph, operator, operator_name, tensor and tensor_name to the open object.
void write_place_fields(JsonWriter& json, const Model& model, const Place& place);

void print_check_json(const Model& model, const Findings& findings,
                      const std::optional<GpuVerdict>& verdict, bool passed);

}  // namespace litelens
