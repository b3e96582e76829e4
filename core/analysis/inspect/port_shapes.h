#pragma once

#include <map>

#include "core/model/model.h"

namespace litelens {

// Outputs for which the file stores no shape, such as those of TFLite_Detection_PostProcess, with
// the shape that the kernels work out. By tensor index.
class WorkedOutOutputs {
 public:
  WorkedOutOutputs() = default;
  WorkedOutOutputs(const Model& model, int subgraph);

  bool empty() const { return tensors_.empty(); }
  bool contains(int tensor) const { return tensors_.contains(tensor); }

  // The graph's own tensor, if it is not among them.
  const Tensor& tensor(const Subgraph& graph, int index) const {
    return contains(index) ? tensors_.at(index) : graph.tensors[index];
  }

 private:
  std::map<int, Tensor> tensors_;
};

}  // namespace litelens
