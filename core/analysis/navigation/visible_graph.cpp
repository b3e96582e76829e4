#include "core/analysis/navigation/visible_graph.h"

#include <algorithm>
#include <utility>

#include "core/model/control_flow.h"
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
    link_control_edges();
    visible_.has_back_edges = std::ranges::any_of(visible_.links, [&](const auto& each) {
      return link_kind(graph_, each) == LinkKind::Back;
    });
    give_links_their_targets();
    return std::move(visible_);
  }

 private:
  // What one net has so far inside one frame. A net is a tensor, or past the last of those the
  // control edges of one node.
  struct Level {
    int net = kNone;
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

  int tensor_of(int net) const { return net < std::ssize(graph_.tensors) ? net : kNone; }

  Level& level(int frame, int net) {
    Level& level = levels_[frame + 1];
    if (level.net != net) level = {.net = net};
    return level;
  }

  void add_target(int net, int frame, int target) {
    Level& here = level(frame, net);
    if (here.link == kNone) {
      const int tensor = tensor_of(net);
      here.link = static_cast<int>(visible_.links.size());
      visible_.links.push_back(
          {tensor, here.source != kNone ? here.source : add(Kind::Entry, tensor, frame)});
    }
    targets_.emplace_back(here.link, target);
  }

  void give_links_their_targets() {
    std::ranges::stable_sort(targets_, {}, &std::pair<int, int>::first);
    const auto all = std::make_shared<std::vector<int>>();
    all->reserve(targets_.size());
    for (const auto& [link, target] : targets_) {
      all->push_back(target);
      std::span<const int>& own = visible_.links[link].targets;
      own = std::span(*all).last(own.size() + 1);
    }
    visible_.all_targets = all;
  }

  // Links `target` up to the innermost frame that also holds the source, and marks the way.
  void reach(int net, int target) {
    for (int node = target; linked_[node] != net; node = parent_of(node)) {
      linked_[node] = net;
      add_target(net, parent_of(node), node);
      if (level(parent_of(node), net).source != kNone) return;
    }
  }

  void begin_net(int net, int source) {
    source_frames_.clear();
    for (int node = source; node != kNone; node = parent_of(node)) {
      source_frames_.push_back(parent_of(node));
      level(source_frames_.back(), net).source = node;
    }
  }

  void end_net(int net) {
    std::vector<int>& frames = source_frames_;
    while (!frames.empty() && level(frames.back(), net).link == kNone) frames.pop_back();
    for (std::size_t i = 0; i + 1 < frames.size(); ++i) {
      add_target(net, frames[i], add(Kind::Exit, tensor_of(net), frames[i]));
    }
  }

  void link(int tensor, int source) {
    begin_net(tensor, source);
    for (const int op : graph_.tensors[tensor].consumers) {
      const int target = visible_.node_of_operator[op];
      const bool internal = target == source && visible_.nodes[source].is_scope();
      if (!folded_[op] && !internal) reach(tensor, target);
    }
    if (output_nodes_[tensor] != kNone) reach(tensor, output_nodes_[tensor]);
    end_net(tensor);
  }

  // Weights have no node, and waiting for them orders nothing.
  int awaited_node(ControlEdge::End end) const {
    if (end.op == kNone) return input_nodes_[end.tensor];
    return folded_[end.op] ? kNone : visible_.node_of_operator[end.op];
  }

  // A constant is a row of its first reader, which therefore waits in its place.
  int waiting_node(ControlEdge::End end) const {
    if (end.op != kNone) return visible_.node_of_operator[end.op];
    if (input_nodes_[end.tensor] != kNone) return input_nodes_[end.tensor];
    const std::vector<int>& readers = graph_.tensors[end.tensor].consumers;
    return readers.empty() ? kNone : visible_.node_of_operator[readers.front()];
  }

  void link_control_edges() {
    std::vector<std::pair<int, int>> edges;
    for (const auto& [before, after] : graph_.control_edges) {
      const int source = awaited_node(before);
      const int target = waiting_node(after);
      if (source != kNone && target != kNone && source != target)
        edges.emplace_back(source, target);
    }
    std::ranges::sort(edges);
    visible_.has_control_edges = !edges.empty();
    for (auto edge = edges.begin(); edge != edges.end();) {
      const int source = edge->first;
      const int net = static_cast<int>(graph_.tensors.size()) + source;
      begin_net(net, source);
      for (; edge != edges.end() && edge->first == source; ++edge) reach(net, edge->second);
      end_net(net);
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
  std::vector<int> linked_;    // By node: the last net that it became a target of.
  std::vector<int> source_frames_;
  std::vector<std::pair<int, int>> targets_;  // Link and node.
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

LinkKind link_kind(const Subgraph& graph, const VisibleGraph::Link& link) {
  if (link.tensor == kNone) return LinkKind::Control;
  return is_back_edge(graph, link.tensor) ? LinkKind::Back : LinkKind::Tensor;
}

VisibleGraph visible_graph(const Subgraph& graph, const ScopeTree& tree, const OpenScopes& open) {
  return VisibleGraphBuilder(graph, tree, open).run();
}

}  // namespace litelens
