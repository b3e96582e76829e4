#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/progress.h"
#include "core/formats/copy_budget.h"
#include "core/model/model.h"

// What the parts of the reader share. Internal to this folder.
namespace litelens::graphdef {

// Outputs under one name. A function's body counts within them: "top:indices:0".
struct OutputGroup {
  std::string_view name;
  std::vector<Type> types;
};

struct Function {
  struct Argument {
    std::string_view name;
    Type type = Type::Unknown;
    Value shape;  // Null if it is not recorded.
  };
  std::string_view name;
  std::vector<Argument> inputs;
  std::vector<Argument> outputs;
  std::unordered_map<std::string_view, std::string_view> returned;  // References, by output.
  std::vector<Bytes> nodes;
};

struct GraphContext {
  Model& model;
  const Progress& progress;
  CopyBudget budget;
  std::unordered_map<std::string_view, Bytes> regions;

  // Function n is subgraph n + 1.
  std::vector<Function> functions;
  std::unordered_map<std::string_view, int> function_named;

  // Keeps the first few: a damaged file can have millions.
  void warn(std::string text);
};

// `function` is null for the main graph.
Subgraph read_graph(GraphContext& context, const std::vector<Bytes>& nodes,
                    const Function* function);

// From a shape attribute, which is null for an unknown rank.
void set_shape(Tensor& tensor, const Value& sizes);

// A Const's and an ImmutableConst's type, shape and values, or else their fault.
void read_constant(GraphContext& context, Bytes tensor_proto, Tensor& tensor);
void read_mapped_constant(const GraphContext& context, const Value& attributes, Tensor& tensor);

// What an operator yields, by the table or by the function that it calls. Nothing if its op is in
// neither.
std::optional<std::vector<OutputGroup>> declared_outputs(GraphContext& context, const Operator& op);

// Gives integer constants the scale that follows from the ranges which their readers are handed.
void quantize_by_ranges(Subgraph& graph, CopyBudget& budget);

}  // namespace litelens::graphdef
