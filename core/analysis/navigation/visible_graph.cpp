#include "core/analysis/navigation/visible_graph.h"

#include <algorithm>
#include "core/model/operator_table.h"

namespace litelens {
namespace {

class VisibleGraphBuilder {
  using Kind = VisibleGraph::Node::Kind;

 public:
  VisibleGraphBuilder(const Subgraph& graph, const ScopeTree& tree, const OpenScopes& open)
      : graph_(graph),
        tree_(tree),
        open_(open),
        node_of_scope_(tree.scopes.size(), kNone),
        input_nodes_(graph.tensors.size(), kNone),
        output_nodes_(graph.tensors.size(), kNone),
        folded_(graph.operators.size()) {}

  VisibleGraph run() {
    for (const int tensor : graph_.inputs) {
      if (input_nodes_[tensor] == kNone) input_nodes_[tensor] = add(Kind::Input, tensor, kNone);
    }
    add_operators();
    for (const int tensor : graph_.outputs) {
      if (output_nodes_[tensor] == kNone) output_nodes_[tensor] = add(Kind::Output, tensor, kNone);
    }
    levels_.resize(visible_.nodes.size() + 1);
    linked_.assign(visible_.nodes.size(), kNone);
    // In the order of ports, which the layout keeps where it can.
    std::vector<bool> done(graph_.tensors.size());
    const auto link_once = [&](int tensor, int source) {
      if (!done[tensor]) link(tensor, source);
      done[tensor] = true;
    };
    for (const int tensor : graph_.inputs) link_once(tensor, input_nodes_[tensor]);
    for (std::size_t op = 0; op < graph_.operators.size(); ++op) {
      if (folded_[op]) continue;
      for (const int tensor : graph_.operators[op].outputs) {
        link_once(tensor, visible_.node_of_operator[op]);
      }
    }
    return std::move(visible_);
  }

 private:
  // What one tensor has so far inside one frame.
  struct Level {
    int tensor = kNone;
    int source = kNone;  // The node here that is or holds its producer.
    int link = kNone;
  };

  int add(Kind kind, int index, int parent) {
    visible_.nodes.push_back({kind, index, parent});
    return static_cast<int>(visible_.nodes.size()) - 1;
  }

  int parent_of(int node) const { return visible_.nodes[node].parent; }

  // Its own node, or that of the closed scope that hides it.
  int node_of_scope(int scope) {
    std::vector<int> missing;
    for (; scope != kNone && node_of_scope_[scope] == kNone; scope = tree_.scopes[scope].parent) {
      missing.push_back(scope);
    }
    int node = scope == kNone ? kNone : node_of_scope_[scope];
    for (; !missing.empty(); missing.pop_back()) {
      if (node == kNone || visible_.nodes[node].kind == Kind::OpenScope) {
        const bool open = open_.is_open(tree_.scopes[missing.back()]);
        node = add(open ? Kind::OpenScope : Kind::ClosedScope, missing.back(), node);
      }
      node_of_scope_[missing.back()] = node;
    }
    return node;
  }

  void add_operators() {
    const int count = static_cast<int>(graph_.operators.size());
    std::vector<int>& node_of = visible_.node_of_operator;
    node_of.assign(count, kNone);
    for (int op = 0; op < count; ++op) {
      folded_[op] = only_unpacks_weights(graph_, op);
      if (folded_[op]) continue;
      const int scope = tree_.scopes.empty() ? kNone : node_of_scope(tree_.scope_of_operator[op]);
      const bool hidden = scope != kNone && visible_.nodes[scope].kind == Kind::ClosedScope;
      node_of[op] = hidden ? scope : add(Kind::Operator, op, scope);
    }
    for (int op = count - 1; op >= 0; --op) {
      if (!folded_[op]) continue;
      node_of[op] = node_of[graph_.tensors[graph_.operators[op].outputs[0]].consumers.front()];
    }
  }

  Level& level(int frame, int tensor) {
    Level& level = levels_[frame + 1];
    if (level.tensor != tensor) level = {.tensor = tensor};
    return level;
  }

  void add_target(int tensor, int frame, int target) {
    Level& here = level(frame, tensor);
    if (here.link == kNone) {
      here.link = static_cast<int>(visible_.links.size());
      visible_.links.push_back(
          {tensor, here.source != kNone ? here.source : add(Kind::Entry, tensor, frame)});
    }
    visible_.links[here.link].targets.push_back(target);
  }

  // Links `target` up to the innermost frame that also holds the source, and marks the way.
  void reach(int tensor, int target) {
    for (int node = target; linked_[node] != tensor; node = parent_of(node)) {
      linked_[node] = tensor;
      add_target(tensor, parent_of(node), node);
      if (level(parent_of(node), tensor).source != kNone) return;
    }
  }

  void link(int tensor, int source) {
    std::vector<int>& frames = source_frames_;
    frames.clear();
    for (int node = source; node != kNone; node = parent_of(node)) {
      frames.push_back(parent_of(node));
      level(frames.back(), tensor).source = node;
    }
    for (const int op : graph_.tensors[tensor].consumers) {
      const int target = visible_.node_of_operator[op];
      const bool internal = target == source && visible_.nodes[source].is_scope();
      if (!folded_[op] && !internal) reach(tensor, target);
    }
    if (output_nodes_[tensor] != kNone) reach(tensor, output_nodes_[tensor]);

    while (!frames.empty() && level(frames.back(), tensor).link == kNone) frames.pop_back();
    for (std::size_t i = 0; i + 1 < frames.size(); ++i) {
      add_target(tensor, frames[i], add(Kind::Exit, tensor, frames[i]));
    }
  }

  const Subgraph& graph_;
  const ScopeTree& tree_;
  const OpenScopes& open_;
  std::vector<int> node_of_scope_;
  std::vector<int> input_nodes_;  // By tensor.
  std::vector<int> output_nodes_;
  std::vector<bool> folded_;
  std::vector<Level> levels_;  // The top, then by node.
  std::vector<int> linked_;    // By node: the last tensor that it became a target of.
  std::vector<int> source_frames_;
  VisibleGraph visible_;
};

}  // namespace

bool only_unpacks_weights(const Subgraph& graph, int op) {
  const Operator& unpacker = graph.operators[op];
  if (!has_trait(unpacker, Trait::Unpacks)) return false;
  if (unpacker.inputs.size() != 1 || unpacker.outputs.size() != 1) return false;
  const int output = unpacker.outputs.front();
  const Tensor& result = graph.tensors[output];
  return result.producer == op && !result.consumers.empty() && result.consumers.front() > op &&
         underlying_constant(graph, output) != kNone && !result.is_activation &&
         std::ranges::find(graph.outputs, output) == graph.outputs.end();
}

VisibleGraph visible_graph(const Subgraph& graph, const ScopeTree& tree, const OpenScopes& open) {
  return VisibleGraphBuilder(graph, tree, open).run();
}

}  // namespace litelens
