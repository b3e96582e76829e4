#pragma once

#include <optional>

#include "core/kernels/product/dense_layer.h"

namespace litelens {

// A kernel whose work is, or may turn out to be, a dense layer with the weights and bias of inputs
// 1 and 2. Several samples then pass through constant weights together.
class DenseKernel : public Kernel {
 public:
  explicit DenseKernel(Node& node);

  void run(Node& node) final;
  void run_together(std::span<Node* const> nodes) final;

 protected:
  struct Product {
    WeightMatrix weights;
    DenseRows rows;
  };

  // Checks the node and allocates its output. Returns the product that is left to do, if any.
  virtual std::optional<Product> start(Node& node) = 0;

  Clamp clamp() const { return clamp_; }

 private:
  Clamp clamp_;
  DenseLayer layer_;
};

// By the shapes in the file, the bytes of weights that a float dense layer reads for so few rows
// that it waits on memory. 0 for any other operator.
std::uint64_t weights_read_in_place(const Subgraph& graph, const Operator& op);

}  // namespace litelens
