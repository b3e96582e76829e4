#pragma once

#include <string_view>

#include "core/model/model.h"

namespace litelens {

// Whether this operator only widens a float16 constant, which the delegate reads directly.
bool unpacks_float16_weights(const Subgraph& graph, const Operator& op);

// One operator as the delegate sees it. Every position may be asked for: one that is missing reads
// as a tensor of unknown type and rank 0.
class GpuOperands {
 public:
  GpuOperands(const Subgraph& graph, const Operator& op);

  const Subgraph& graph() const { return *graph_; }
  const Operator& op() const { return *op_; }

  int inputs() const { return static_cast<int>(op_->inputs.size()); }
  int outputs() const { return static_cast<int>(op_->outputs.size()); }
  int constant_inputs() const { return constant_inputs_; }
  int runtime_inputs() const { return runtime_inputs_; }

  // Float16 weights behind a DEQUANTIZE stand in for its output.
  const Tensor& input(int position) const;
  const Tensor& output(int position = 0) const;
  bool is_constant(int position) const { return input(position).is_constant(); }

  // The inputs that are present, then the outputs.
  struct Port {
    const Tensor* tensor = nullptr;
    bool is_input = false;
    int position = 0;
  };
  std::vector<Port> ports() const;

  // "input 1", "output 0"
  static std::string port_text(const Port& port);

  // A whole-number option by its schema name, also for MediaPipe's structs. 0 if it is absent.
  std::int64_t option(std::string_view name) const;

 private:
  const Subgraph* graph_;
  const Operator* op_;
  int constant_inputs_ = 0;
  int runtime_inputs_ = 0;
};

}  // namespace litelens
