#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/analysis/targets/preparation.h"
#include "core/model/model.h"

namespace litelens {

// Whether this operator only widens a float16 constant, which a delegate reads directly.
bool unpacks_float16_weights(const Subgraph& graph, const Operator& op);

// A subgraph as one target reads it.
struct JudgedGraph {
  const Model* model = nullptr;
  const Subgraph* graph = nullptr;
  bool reads_float16_weights =
      false;  // Float16 weights behind a DEQUANTIZE stand in for its output.
  std::string_view device = "the target";  // For reasons.
  const Preparation* prepared = nullptr;   // For a target that TensorFlow Lite's runtime drives.
};

// One operator as a target sees it. Every position may be asked for: one that is missing reads as a
// tensor of unknown type and rank 0.
class Operands {
 public:
  Operands(const JudgedGraph& judged, const Operator& op);

  std::string_view device() const { return judged_.device; }
  const Model& model() const { return *judged_.model; }
  const Subgraph& graph() const { return *judged_.graph; }
  const Operator& op() const { return *op_; }

  int inputs() const { return static_cast<int>(op_->inputs.size()); }
  int outputs() const { return static_cast<int>(op_->outputs.size()); }
  int constant_inputs() const { return constant_inputs_; }
  int runtime_inputs() const { return runtime_inputs_; }

  const Tensor& input(int position) const;
  const Tensor& output(int position = 0) const;
  bool is_constant(int position) const { return storage(input(position)) == Storage::Constant; }

  // Of a tensor that input() or output() gave.
  int index_of(const Tensor& tensor) const;  // kNone for one that is missing.
  Storage storage(const Tensor& tensor) const;
  bool has_rank(const Tensor& tensor) const;

  // Whether the size of this axis only stands in for one that could not be worked out.
  bool is_placeholder(const Tensor& tensor, std::size_t axis) const;

  // The stored values of an integer constant; nothing for any other input, or one with more than
  // `most` values.
  std::optional<std::vector<std::int64_t>> integers(int position, std::int64_t most) const;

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
  const PreparedTensor* prepared(const Tensor& tensor) const;

  JudgedGraph judged_;
  const Operator* op_;
  int constant_inputs_ = 0;
  int runtime_inputs_ = 0;
};

}  // namespace litelens
