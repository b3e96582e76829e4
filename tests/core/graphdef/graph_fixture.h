#pragma once

#include <gmock/gmock.h>

#include "core/analysis/inspect/tensor_table.h"
#include "core/analysis/navigation/scopes.h"
#include "core/formats/open_model.h"
#include "core/model/tensor_values.h"
#include "tests/support/files.h"
#include "tests/support/graph_def_builder.h"

namespace litelens::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

inline ModelPtr open_graph(const std::string& bytes, const std::string& entry = "") {
  return open_model_bytes(SharedBytes::own(bytes), "graph.pb", entry);
}

inline const Tensor& tensor_named(const Subgraph& graph, std::string_view name) {
  return graph.tensors[find_tensor(graph, name)];
}

inline int node_named(const Subgraph& graph, std::string_view name) {
  for (int op = 0; op < std::ssize(graph.operators); ++op) {
    if (operator_label(graph, op) == name) return op;
  }
  fail("no node is named {}", name);
}

inline std::vector<std::string> names_of(const Subgraph& graph, const std::vector<int>& tensors) {
  std::vector<std::string> names;
  names.reserve(tensors.size());
  for (const int tensor : tensors) names.push_back(graph.tensors[tensor].name);
  return names;
}

inline std::vector<double> values_of(const ModelPtr& model, std::string_view name,
                                     Reading reading = Reading::Real) {
  const TensorValues values(model->subgraphs[0], find_tensor(model->subgraphs[0], name));
  std::vector<double> all(values.size());
  values.read(0, all, reading);
  return all;
}

}  // namespace litelens::test
