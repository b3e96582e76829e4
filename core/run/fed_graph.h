#pragma once

#include <vector>

#include "core/dataset/dataset.h"
#include "core/run/compiled_model.h"
#include "core/runtime/executor.h"

namespace litelens {

// A compiled graph, and where in a dataset its inputs come from.
class FedGraph {
 public:
  // For a dataset that was opened for this graph. Fails if its inputs are others.
  FedGraph(const CompiledModel& model, int subgraph, const Dataset& dataset,
           const std::stop_token& stop);

  // For a twin's dataset: input `i` takes the real values of the dataset's input `sources[i]`.
  FedGraph(const CompiledModel& model, int subgraph, const Dataset& dataset,
           std::vector<std::size_t> sources, const std::stop_token& stop);

  const Subgraph& graph() const { return *graph_; }
  const Model& model() const { return *model_; }
  const std::shared_ptr<const Program>& program() const { return program_; }

  // Fills the executor's inputs from one sample's values, which are in the dataset's order. The
  // dataset's state links get the outputs of the executor's last run, or zeros if `afresh`.
  void feed(Executor& executor, std::span<const Sample> values, bool afresh) const;

 private:
  static constexpr std::size_t kFromState = SIZE_MAX;

  void feed_state(Executor& executor, bool afresh) const;

  ModelPtr model_;
  const Subgraph* graph_;
  const Dataset* dataset_;
  std::vector<InputSpec> inputs_;
  std::vector<std::size_t> sources_;
  std::shared_ptr<const Program> program_;
};

}  // namespace litelens
