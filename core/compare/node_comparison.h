#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/compare/comparison.h"

// A comparison told node by node, as two graphs side by side show it.
namespace litelens {

// A node of one graph with its partner in the other. An operator that only unpacks weights is no
// node: what it changes is told of the layers that read them.
struct NodePair {
  enum class Role { Input, Operator, Output };
  enum class State {
    Same,
    Added,
    Removed,
    Changed,   // In its operator, options, shapes or connections.
    Revalued,  // Only in types, scales or the values of its weights.
  };

  int graph = 0;  // Among Comparison::graphs.
  Role role = Role::Operator;
  int reference = kNone;  // The operator, or the tensor of an input or an output.
  int candidate = kNone;
  State state = State::Same;
  std::vector<std::string> differences;  // Printable, such as "stride_w 1 → 2".

  bool is_structural_change() const { return state != State::Same && state != State::Revalued; }
};

// Every node of every paired graph, in the candidate's order. A removed one follows the node that
// it followed in the reference. Takes time nearly linear in the graphs.
std::vector<NodePair> compare_nodes(const Comparison& comparison, const Progress& progress = {});

// "same", "added", "removed", "changed", "revalued"
std::string_view node_state_name(NodePair::State state);

// Nothing in the model that lacks the node.
std::optional<Place> reference_place(const Comparison& comparison, const NodePair& pair);
std::optional<Place> candidate_place(const Comparison& comparison, const NodePair& pair);

// "Changed: node 12 (CONV_2D), was node 10" or "Added: input T0 (image)". The first number is the
// candidate's, unless the node was removed.
std::string node_pair_heading(const Comparison& comparison, const NodePair& pair);

// "2 nodes added, 1 removed, 3 changed and 40 with other types, scales or weights."
std::string node_changes_summary(const std::vector<NodePair>& pairs);

}  // namespace litelens
