#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/compare/layer_graph.h"
#include "core/compare/node_comparison.h"

// The inside of compare_nodes().
namespace litelens {

// A comparison's changes and weight errors, by where they are.
struct ChangeIndex {
  explicit ChangeIndex(const Comparison& comparison);

  // The candidate's subgraph and its operator or tensor, then the reference's tensor or kNone.
  using Key = std::tuple<int, int, int>;
  std::multimap<Key, const Change*> changes;
  std::map<Key, const WeightError*> weights;
};

// Says in words how the nodes of two paired graphs differ.
class NodeDifferences {
 public:
  NodeDifferences(const Comparison& comparison, const GraphPairing& pairing,
                  const ChangeIndex& index);

  // Fills in the state and the differences.
  void describe(NodePair& pair) const;

  // The reference's tensor that holds the same, both seen through conversions; or kNone.
  int partner_of(int tensor) const { return partner_[b_.source_of[tensor]]; }
  int reference_source(int tensor) const { return a_.source_of[tensor]; }

 private:
  void describe_operator(NodePair& pair) const;
  void describe_input(NodePair& pair, std::size_t position) const;
  void describe_tensor(NodePair& pair, const std::string& port, int a, int b) const;
  void describe_end(NodePair& pair) const;

  const GraphPairing& pairing_;
  const ChangeIndex& index_;
  LayerGraph a_;
  LayerGraph b_;
  std::vector<int> partner_;       // By the candidate's tensor.
  std::vector<bool> has_partner_;  // By the reference's.
};

}  // namespace litelens
