#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/analysis/targets/runtime_shapes.h"

// What TensorFlow Lite knows once it has prepared a model, which is when a delegate looks at it.
namespace litelens {

// Where the runtime keeps a tensor.
enum class Storage : std::uint8_t {
  Arena,     // The ordinary case.
  Constant,  // In the file.
  Folded,    // Computed while preparing, like the result of SHAPE.
  Variable,
  Borrowed,  // An input of a called subgraph, which lies in the caller's memory.
};

struct PreparedOperator {
  // Why the size of its result is known only while running, as the rest of a sentence that begins
  // with its name. Empty if the size is known before.
  Shared<std::string> dynamic;

  // It computes or consumes a SHAPE's result, which would be a constant with fixed dimensions.
  bool is_shape_arithmetic = false;
};

struct PreparedTensor {
  Storage storage = Storage::Arena;

  // Old converters record no shapes, so an empty one does not always stand for a scalar.
  bool has_rank = true;
};

struct Preparation {
  ReshapedGraph shapes;
  std::vector<PreparedTensor> tensors;
  std::vector<PreparedOperator> operators;
};

// By subgraph index.
std::vector<Preparation> prepare_subgraphs(const Model& model, const Progress& progress = {});

}  // namespace litelens
