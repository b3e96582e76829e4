#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

// The reference is the model that is trusted, usually the float one. The candidate is judged.
namespace litelens {

struct TensorPair {
  int reference = 0;
  int candidate = 0;

  auto operator<=>(const TensorPair&) const = default;
};

struct GraphPairing {
  int reference_subgraph = 0;
  int candidate_subgraph = 0;
  bool is_related = false;

  std::vector<int> reference_operator;  // By the candidate's operator; kNone without a partner.

  // The inputs, then in the candidate's order of execution. A tensor of the reference can have
  // several partners: a layer's result and its conversions.
  std::vector<TensorPair> activations;

  std::vector<TensorPair> constants;

  // Tensors of real values that have no partner.
  std::vector<int> unpaired_reference;
  std::vector<int> unpaired_candidate;
};

struct InputPairing {
  std::vector<TensorPair> tensors;
  std::string difference;  // A sentence, unless one sample fits both models.
};

InputPairing pair_inputs(const Model& reference, int reference_subgraph, const Model& candidate,
                         int candidate_subgraph);

GraphPairing pair_graphs(const Model& reference, int reference_subgraph, const Model& candidate,
                         int candidate_subgraph, std::span<const TensorPair> inputs,
                         const Progress& progress = {});

}  // namespace litelens
