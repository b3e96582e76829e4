#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "core/kernels/array.h"
#include "core/model/model.h"

namespace litelens {

// It calls no subgraph, keeps no state, draws no random numbers, handles no text, and has a kernel.
bool can_run_alone(const Subgraph& graph, const Operator& op);

// Runs one such operator on the calling thread, for work that goes layer by layer and not sample by
// sample. The graph's tensors must stay as they are while it and its results live.
class SingleOperator {
 public:
  SingleOperator(const Model& model, const Subgraph& graph, int op, std::stop_token stop = {});
  ~SingleOperator();

  // `input` gives the array at a position, or one without a value to take the file's constant.
  using Inputs = std::function<Array(std::size_t position)>;
  std::vector<Array> run(const Inputs& input = {});

 private:
  class Host;
  std::unique_ptr<Host> host_;
};

}  // namespace litelens
