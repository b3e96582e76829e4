#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/health/finding.h"
#include "core/compare/error_sums.h"
#include "core/compare/pairing.h"

// What two files say about each other without running either.
namespace litelens {

struct Change {
  enum class Kind { Added, Removed, Operator, Option, Parameter, Type, Shape, Quantization };
  Kind kind = Kind::Added;
  std::optional<Place> reference;  // None for what was added.
  std::optional<Place> candidate;  // None for what was removed.
  std::string before;              // Printable.
  std::string after;
};

// "added", "removed", "operator", "option", "parameter", "type", "shape", "quantization"
std::string_view change_kind_name(Change::Kind kind);

struct WeightError {
  Place reference;
  Place candidate;
  ErrorSums error;  // Of the real values.
  double step = 0;  // The candidate's scale, the root mean square of several; 0 without any.
};

struct Comparison {
  ModelPtr reference;
  ModelPtr candidate;
  std::vector<TensorPair> inputs;
  std::string input_difference;  // A sentence, unless one dataset serves both.

  // The two graphs that were asked for, then those that their paired operators call.
  std::vector<GraphPairing> graphs;

  std::vector<Change> changes;
  std::vector<WeightError> weights;  // The worst first.
  std::vector<std::string> warnings;

  // Why neither model seems to stem from the other; empty if one does.
  std::string_view unrelated;

  const GraphPairing& main() const { return graphs.front(); }
  const Subgraph& reference_graph() const {
    return reference->subgraphs[main().reference_subgraph];
  }
  const Subgraph& candidate_graph() const {
    return candidate->subgraphs[main().candidate_subgraph];
  }
};

using ComparisonPtr = std::shared_ptr<const Comparison>;

// Whether `a` holds its values more coarsely than `b`, so that `b` makes the better reference.
bool is_coarser(const Model& a, const Model& b);

// The reference computes in float, and the candidate in integers.
bool can_keep_in_float(const Comparison& comparison);

// The reference's operators that give a pair of activations: two where the candidate has fused
// them. For a graph input, those that read it.
std::vector<int> reference_nodes(const Comparison& comparison, const Place& reference,
                                 const Place& candidate);

// Reads every paired weight. Models that are plainly unrelated get a warning.
Comparison compare_any_models(ModelPtr reference, ModelPtr candidate, int reference_subgraph = 0,
                              int candidate_subgraph = 0, const Progress& progress = {});

// The same, but it fails for those.
Comparison compare_models(ModelPtr reference, ModelPtr candidate, int reference_subgraph = 0,
                          int candidate_subgraph = 0, const Progress& progress = {});

}  // namespace litelens
