#pragma once

#include <cstdint>
#include <vector>

#include "core/model/model.h"

// Costs follow from the stored shapes, where an unknown dimension counts as 1. No weight is read.
namespace litelens {

struct OperatorCost {
  // Multiply-accumulates of convolutions, matrix products and recurrent layers; 0 for the rest. An
  // operator that calls subgraphs costs one run of them: one turn of a loop, the dearer branch.
  std::uint64_t macs = 0;

  // Of its constant inputs, also those behind DEQUANTIZE or DENSIFY, which themselves get none.
  std::uint64_t weight_bytes = 0;
  std::uint64_t parameters = 0;  // Values in those constants, but not shapes, axes and the like.
};

struct SubgraphCosts {
  std::vector<OperatorCost> operators;
  std::uint64_t macs = 0;
  std::uint64_t weight_bytes = 0;  // A shared buffer counts once; called subgraphs are included.
  std::uint64_t parameters = 0;    // Likewise.

  // The most bytes of inputs, outputs, state and intermediate results that are alive at once.
  std::uint64_t peak_activation_bytes = 0;
  int peak_operator = kNone;
};

SubgraphCosts subgraph_costs(const Model& model, int subgraph);

// For every subgraph at once, which is quicker than asking for each.
std::vector<std::vector<OperatorCost>> operator_costs(const Model& model);

}  // namespace litelens
