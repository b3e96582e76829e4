#pragma once

#include <optional>
#include <vector>
#include "app/commands/common/json.h"
#include "core/analysis/health/finding.h"
#include "core/model/model.h"

namespace litelens {

// What several commands say about a model, as fields of the open object.
void write_tensor_fields(JsonWriter& json, int index, const Tensor& tensor);
void write_faults_field(JsonWriter& json, const std::vector<Fault>& faults);

// subgraph, operator, operator_name, tensor and tensor_name.
void write_place_fields(JsonWriter& json, const Model& model, const Place& place);

std::optional<int> index_or_null(int index);

}  // namespace litelens
