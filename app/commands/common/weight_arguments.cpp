#include "app/commands/common/weight_arguments.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/base/text.h"

namespace litelens {

int WeightArguments::tensor_in(const Model& opened) const {
  const Subgraph& graph = opened.subgraphs[model.subgraph_of(opened)];
  try {
    return find_tensor(graph, tensor);
  } catch (const Error& error) {
    fail("{}: {}", printable(opened.source.label()), error.what());
  }
}

Command::Argument WeightArguments::tensor_positional() {
  return {
      .name = "TENSOR", .target = &tensor, .help = "A constant's index or name", .required = true};
}

std::vector<Command::Argument> WeightArguments::around(std::vector<Command::Argument> own) {
  own.insert(own.begin(), model.path_argument());
  own.insert(own.end(), {{"--raw", &raw, "Stored values, not dequantized ones"},
                         model.entry_argument(),
                         model.subgraph_argument()});
  return own;
}

}  // namespace litelens
