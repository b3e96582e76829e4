#pragma once

#include <functional>

#include "core/base/progress.h"
#include "core/kernels/kernel.h"
#include "core/model/shared.h"

// A rehearsal takes every kernel through its checks on arrays that have shapes but no values. Only
// the arithmetic on shapes and indices is carried out, so it costs little for a model of any size.
namespace litelens {

struct RehearsedShape {
  Shape shape;

  // What it would vary with: an input's open first axis, any other, or its unknown rank.
  enum class Varies { Never, WithBatch, WithSizes, WithRank };
  Varies varies = Varies::Never;
};

// By tensor. Nothing where a shape depends on values.
using RehearsedShapes = std::vector<Shared<RehearsedShape>>;

struct RehearsedNode {
  int subgraph = 0;
  int op = 0;
  const Node& node;     // Its inputs have shapes, and so have the outputs that it announced.
  std::string failure;  // What the kernel said, if it failed.
  RehearsedShape::Varies varies = RehearsedShape::Varies::Never;
};

// For a second try with open dimensions: large, and divisible by the usual strides and blocks.
inline constexpr std::int64_t kOtherOpenSize = 1920;

// Checks read constant indices and lists of scales, and many nodes can share a long one.
inline constexpr std::int64_t kMostValuesRead = std::int64_t{1} << 27;

struct RehearsalPlan {
  std::int64_t open_size = 0;  // For the open dimensions of inputs; 0 for the size in the file.

  // Whether a node is fit to be shown to its kernel. All that carry no fault, if this is empty.
  std::function<bool(int subgraph, int op)> admits;
  std::function<void(const RehearsedNode&)> on_node;

  // Whether on_node need not see the nodes that no kernel can tell from this earlier one.
  std::function<bool(int subgraph, int op)> skips_like;
  std::function<void(int subgraph, int op)> on_limit;  // Nodes from here on are left out.
};

// A subgraph that is called is rehearsed with the shapes of its first call.
void rehearse(const Model& model, const RehearsalPlan& plan, const Progress& progress = {});

// One subgraph, with the input shapes that it states itself.
RehearsedShapes rehearse_alone(const Model& model, int subgraph, std::int64_t open_size = 0);

// Whether it, or one of its tensors, is damaged or unknown.
bool has_faulty_parts(const Subgraph& graph, const Operator& op);

// Whether the file tells the tensor's shape. Early converters left a scalar's and an unknown one's
// alike empty.
inline bool states_shape(const Tensor& tensor) { return !tensor.shape.empty() || tensor.has_rank; }

}  // namespace litelens
