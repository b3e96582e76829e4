#pragma once

#include <map>
#include <vector>

#include "core/kernels/registry.h"
#include "core/runtime/program.h"

// The inside of a Program. Internal to this folder.
namespace litelens {

struct Step {
  int op = 0;
  const KernelEntry* kernel = nullptr;
  std::vector<int> last_uses;  // Tensors whose memory is free after this step.
};

struct SubgraphPlan {
  std::vector<Step> steps;
  std::map<int, Array> constants;  // Stored or folded, by tensor.

  // The steps at which samples that run together wait for each other. Ascending.
  std::vector<std::size_t> meetings;
};

struct Program {
  ModelPtr model;
  int entry = 0;
  std::map<int, SubgraphPlan> subgraphs;
  Resources constant_resources;  // Holds the text of constant strings.
  mutable PreparedWeights prepared_weights;
};

// The entry and all that it calls, each once.
std::vector<int> reachable_subgraphs(const Model& model, int entry);

// A stored constant as kernels take it: dense, aligned and padded, in place where it already is.
Array load_constant(const Model& model, const Subgraph& graph, int tensor, Resources& resources);

// Makes the kernel if need be, and runs it. An Error gains the operator's place.
void run_kernel(const KernelEntry& entry, std::unique_ptr<Kernel>& kernel, Node& node, int subgraph,
                int op);

// The same for several executors' nodes. False if any fails; run_kernel() then says which and why.
bool try_kernel_together(const KernelEntry& entry, std::unique_ptr<Kernel>& kernel,
                         std::span<Node* const> nodes);

}  // namespace litelens
