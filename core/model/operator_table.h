#pragma once

#include <string>
#include <string_view>

#include "core/model/model.h"
#include "core/model/operator_facts.h"

// Questions to the table of operators. Code outside the kernels asks here, and keeps no list of
// operators of its own.
namespace litelens {

// Its row, as its options make it. An operator without one is a custom operator of unknown kind.
OperatorFacts facts_of(const Operator& op);

Category category_of(const Operator& op);
bool has_trait(const Operator& op, Trait trait);

// "CONV_2D"; empty for a code newer than this release.
std::string_view builtin_name(Op code);

// "Conv2D", as Netron shows it. A custom operator keeps its own name.
std::string display_name(const Operator& op);

// "filter", "bias"; "input 3" where the position has no name of its own.
std::string input_name(const Operator& op, std::size_t position);
std::string output_name(const Operator& op, std::size_t position);

// "condition", "body", "then" or "else" for a position in op.subgraphs; otherwise "calls".
std::string_view subgraph_role(const Operator& op, std::size_t position);

// "RELU6"; empty if there is none.
std::string_view fused_activation_of(const Operator& op);

// What its results lie within, by its definition or that of its fused activation.
std::optional<ValueRange> result_bounds(const Operator& op);

// The first TensorFlow Lite release that runs this version of a builtin operator, such as "2.3.0".
// Empty for a custom operator, and for what TensorFlow 2.19.1 does not list.
std::string_view first_runtime_release(const Operator& op);

// The positions of a layer's operands among its inputs.
struct LayerPorts {
  int input = 0;
  int weights = 1;
  int bias = kNone;
  int channel_axis = 0;  // Of the weights, counted from the front.
};

// For convolutions, fully connected layers and matrix products that have an input, weights and an
// output.
std::optional<LayerPorts> layer_ports(const Subgraph& graph, const Operator& op);

}  // namespace litelens
