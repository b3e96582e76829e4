#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/analysis/navigation/scopes.h"

namespace litelens {

// A subgraph as it is drawn. Constants have no node, a closed scope is one node, and an open scope
// is a node that frames others.
struct VisibleGraph {
  struct Node {
    // Entry and Exit are where a tensor crosses the frame of an open scope, on the inside.
    enum class Kind { Operator, Input, Output, Entry, Exit, ClosedScope, OpenScope };
    Kind kind = Kind::Operator;
    int index = 0;  // Of the operator, the tensor or the scope; kNone where a control edge crosses.
    int parent = kNone;  // The node of the open scope round it, which comes earlier.

    bool is_scope() const { return kind == Kind::ClosedScope || kind == Kind::OpenScope; }
    bool is_tensor() const { return kind != Kind::Operator && !is_scope(); }
  };

  // A tensor's way between nodes of one parent. No target is named twice.
  struct Link {
    int tensor = 0;  // kNone for control edges.
    int source = 0;
    std::span<const int> targets;
  };

  std::vector<Node> nodes;
  std::vector<Link> links;
  std::shared_ptr<const std::vector<int>> all_targets;  // What the links point into.

  // Its own, its closed scope's, or for one that only unpacks weights, their first user's.
  std::vector<int> node_of_operator;

  bool has_control_edges = false;
  bool has_back_edges = false;
};

// A DEQUANTIZE or DENSIFY of a constant, which is drawn as a row of the operators that use it.
bool only_unpacks_weights(const Subgraph& graph, int op);

enum class LinkKind { Tensor, Control, Back };
LinkKind link_kind(const Subgraph& graph, const VisibleGraph::Link& link);

// With an empty tree, every operator is shown and nothing is framed.
VisibleGraph visible_graph(const Subgraph& graph, const ScopeTree& tree = {},
                           const OpenScopes& open = {});

}  // namespace litelens
