#pragma once

#include <optional>
#include <vector>
#include "app/commands/common/json.h"
#include "core/analysis/health/finding.h"
#include "core/model/model.h"

namespace litelens {

// What several commands say about a model.
void add_tensor_fields(Json& object, int index, const Tensor& tensor);
// MACs or peak memory: null for a model whose shapes do not tell.
Json cost_or_null(const Model& model, std::uint64_t cost);

Json faults_json(const std::vector<Fault>& faults);

// An object with subgraph, operator, operator_name, tensor and tensor_name.
Json place_json(const Model& model, const Place& place);

std::optional<int> index_or_null(int index);

}  // namespace litelens
