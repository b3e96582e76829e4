#pragma once

#include <memory>
#include <stop_token>

#include "core/runtime/program.h"

namespace litelens {

// A model with the programs of those graphs that have been run, and so with their packed weights.
// Copies share them. Safe to use from many threads.
class CompiledModel {
 public:
  // Implicit, since nothing is compiled yet: a single run can be given the model itself.
  CompiledModel(ModelPtr model);

  const ModelPtr& model() const { return model_; }

  // Compiles on first use; see compile().
  std::shared_ptr<const Program> program(int subgraph, const std::stop_token& stop = {}) const;

 private:
  struct Programs;

  ModelPtr model_;
  std::shared_ptr<Programs> programs_;
};

}  // namespace litelens
