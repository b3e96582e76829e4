#pragma once

#include <functional>
#include <string_view>

#include "core/model/model.h"

namespace litelens {

// Every tensor of a subgraph with its full quantization parameters, as CSV, in pieces.
void write_tensor_table_csv(const Subgraph& graph,
                            const std::function<void(std::string_view)>& write);

// "none", "per-tensor", "per-axis", "blockwise", "multi-axis" or "unusable"
std::string_view quantization_kind_name(Quantization::Kind kind);

// "input", "output", "constant", "variable", "activation" or "other"
std::vector<std::string_view> tensor_roles(const Subgraph& graph);

// By index or by name. Fails with near matches, or with the indices if the name is repeated.
int find_tensor(const Subgraph& graph, std::string_view index_or_name);

}  // namespace litelens
