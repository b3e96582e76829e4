#pragma once

#include <string>
#include <vector>

#include "core/formats/writer/draft.h"

namespace litelens {

// Each word is a tensor's name, its name in a signature or its number; or several with commas
// between them. Fails on one that the subgraph lacks.
std::vector<int> find_tensors(const Model& model, int subgraph,
                              const std::vector<std::string>& words);

// Makes these the subgraph's inputs and outputs, and drops what is no longer used. An empty list
// leaves that end alone. Former inputs that are still needed stay, after the new ones.
void cut_graph(Draft& draft, int subgraph, const std::vector<int>& inputs,
               const std::vector<int>& outputs);

// "tensor 7 'logits'", printable.
std::string tensor_text(const Subgraph& graph, int tensor);

}  // namespace litelens
