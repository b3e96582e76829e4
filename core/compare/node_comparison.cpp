#include "core/compare/node_comparison.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/analysis/health/place_text.h"
#include "core/analysis/navigation/visible_graph.h"
#include "core/base/text.h"
#include "core/compare/node_differences.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

std::vector<int> each_tensor_once(std::vector<int> tensors) {
  std::set<int> seen;
  std::erase_if(tensors, [&](int tensor) { return !seen.insert(tensor).second; });
  return tensors;
}

class NodePairer {
 public:
  NodePairer(const Comparison& comparison, int graph, const ChangeIndex& index,
             std::vector<NodePair>& pairs, const Progress& progress)
      : pairing_(comparison.graphs[graph]),
        a_(comparison.reference->subgraphs[pairing_.reference_subgraph]),
        b_(comparison.candidate->subgraphs[pairing_.candidate_subgraph]),
        differences_(comparison, pairing_, index),
        graph_(graph),
        pairs_(pairs),
        progress_(progress) {}

  void run() {
    add_ends(NodePair::Role::Input, each_tensor_once(a_.inputs), each_tensor_once(b_.inputs));
    add_operators();
    add_ends(NodePair::Role::Output, each_tensor_once(a_.outputs), each_tensor_once(b_.outputs));
  }

 private:
  void add(NodePair::Role role, int a, int b) {
    progress_.check();
    pairs_.push_back({.graph = graph_, .role = role, .reference = a, .candidate = b});
    differences_.describe(pairs_.back());
  }

  // Those that hold the same go together, and the rest in their order.
  void add_ends(NodePair::Role role, const std::vector<int>& a, const std::vector<int>& b) {
    std::multimap<int, std::size_t> by_source;
    for (std::size_t i = 0; i < a.size(); ++i) {
      by_source.emplace(differences_.reference_source(a[i]), i);
    }
    std::vector<int> partners(b.size(), kNone);
    std::vector<bool> taken(a.size());
    for (std::size_t i = 0; i < b.size(); ++i) {
      const auto [found, end] = by_source.equal_range(differences_.partner_of(b[i]));
      if (found == end) continue;
      partners[i] = a[found->second];
      taken[found->second] = true;
      by_source.erase(found);
    }
    std::size_t next = 0;
    for (std::size_t i = 0; i < b.size(); ++i) {
      for (; partners[i] == kNone && next < a.size(); ++next) {
        if (!taken[next]) partners[i] = a[next];
      }
      add(role, partners[i], b[i]);
    }
    for (; next < a.size(); ++next) {
      if (!taken[next]) add(role, a[next], kNone);
    }
  }

  void add_operators() {
    const int count = static_cast<int>(b_.operators.size());
    std::vector<int> partner_of_a(a_.operators.size(), kNone);
    std::vector<int> partner_of_b(count, kNone);
    for (int b = 0; b < count; ++b) {
      const int a = pairing_.reference_operator[b];
      if (a == kNone || only_unpacks_weights(a_, a) || only_unpacks_weights(b_, b)) continue;
      partner_of_a[a] = b;
      partner_of_b[b] = a;
    }
    const auto add_removed_from = [&](int a) {
      for (; a < std::ssize(partner_of_a) && partner_of_a[a] == kNone; ++a) {
        if (!only_unpacks_weights(a_, a)) add(NodePair::Role::Operator, a, kNone);
      }
    };
    add_removed_from(0);
    for (int b = 0; b < count; ++b) {
      if (only_unpacks_weights(b_, b)) continue;
      add(NodePair::Role::Operator, partner_of_b[b], b);
      if (partner_of_b[b] != kNone) add_removed_from(partner_of_b[b] + 1);
    }
  }

  const GraphPairing& pairing_;
  const Subgraph& a_;
  const Subgraph& b_;
  NodeDifferences differences_;
  int graph_;
  std::vector<NodePair>& pairs_;
  const Progress& progress_;
};

std::optional<Place> place_of_pair_member(int subgraph, NodePair::Role role, int index) {
  if (index == kNone) return std::nullopt;
  if (role == NodePair::Role::Operator) return Place{subgraph, index, kNone};
  return Place{subgraph, kNone, index};
}

}  // namespace

std::vector<NodePair> compare_nodes(const Comparison& comparison, const Progress& progress) {
  const ChangeIndex index(comparison);
  std::vector<NodePair> pairs;
  for (int graph = 0; graph < std::ssize(comparison.graphs); ++graph) {
    NodePairer(comparison, graph, index, pairs, progress).run();
  }
  return pairs;
}

std::string_view node_state_name(NodePair::State state) {
  constexpr std::array kNames = {"same", "added", "removed", "changed", "revalued"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::optional<Place> reference_place(const Comparison& comparison, const NodePair& pair) {
  return place_of_pair_member(comparison.graphs[pair.graph].reference_subgraph, pair.role,
                              pair.reference);
}

std::optional<Place> candidate_place(const Comparison& comparison, const NodePair& pair) {
  return place_of_pair_member(comparison.graphs[pair.graph].candidate_subgraph, pair.role,
                              pair.candidate);
}

std::string node_pair_heading(const Comparison& comparison, const NodePair& pair) {
  constexpr std::array kTitles = {"The same", "Added", "Removed", "Changed", "Other values"};
  const bool is_removed = pair.candidate == kNone;
  const Model& model = is_removed ? *comparison.reference : *comparison.candidate;
  const Place place = *(is_removed ? reference_place : candidate_place)(comparison, pair);
  const Subgraph& graph = model.subgraphs[place.subgraph];
  std::string lead = fmt::format("{}: ", kTitles.at(static_cast<std::size_t>(pair.state)));
  if (pair.graph != 0) lead += fmt::format("subgraph {}, ", place.subgraph);
  if (pair.role == NodePair::Role::Operator) {
    const bool has_moved = pair.reference != kNone && pair.reference != place.op;
    return fmt::format("{}{} ({}){}", lead, node_number(place.op),
                       printable(graph.operators[place.op].name),
                       has_moved ? ", was " + node_number(pair.reference) : "");
  }
  const std::string name = short_tensor_name(graph.tensors[place.tensor]);
  return fmt::format("{}{} {}{}", lead, pair.role == NodePair::Role::Input ? "input" : "output",
                     tensor_number(place.tensor), name.empty() ? "" : " (" + name + ")");
}

std::string node_changes_summary(const std::vector<NodePair>& pairs) {
  using enum NodePair::State;
  std::vector<std::string> parts;
  for (const NodePair::State state : {Added, Removed, Changed, Revalued}) {
    const auto count = std::ranges::count(pairs, state, &NodePair::state);
    if (count == 0) continue;
    parts.push_back(fmt::format(
        "{} {}", parts.empty() ? counted(count, "node") : with_commas(count),
        state == Revalued ? "with other types, scales or weights" : node_state_name(state)));
  }
  if (parts.empty()) return "No node differs.";
  const std::string last = std::move(parts.back());
  parts.pop_back();
  return parts.empty() ? last + "." : fmt::format("{} and {}.", fmt::join(parts, ", "), last);
}

}  // namespace litelens
