#include <fmt/format.h>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/analysis/targets/gpu/gpu_layout.h"
#include "core/model/tensor_values.h"

namespace litelens::gpu {

Condition ignores_options(std::vector<std::string_view> names) {
  return [names = std::move(names)](const Operands& node) -> std::string {
    for (const std::string_view name : names) {
      if (node.option(name) == 0) continue;
      return fmt::format(
          "has {} set to {}, which the GPU never reads, so it computes something else", name,
          value_text(node.op().options[name]));
    }
    return {};
  };
}

// The axis is counted from the end of the four, even if it is negative or the batch.
std::string cumsum_axis(const Operands& node) {
  const Shape& shape = node.input(0).shape;
  const auto rank = std::ssize(shape);
  const auto axes = node.integers(1, 1);
  if (!axes || shape.size() > kLayoutRank) return {};
  const std::int64_t axis = axes->front();
  if (axis < -rank || axis >= rank) return {};
  const auto meant = layout_axis(axis < 0 ? axis + rank : axis, shape.size());
  const std::int64_t used = axis + static_cast<std::int64_t>(kLayoutRank) - rank;
  const Layout layout = layout_of(shape);
  const bool does_the_same = used >= 0 && (static_cast<std::size_t>(used) == meant ||
                                           (layout[used] == 1 && layout[meant] == 1));
  if (does_the_same) return {};
  return fmt::format("sums along axis {} of {}, which the GPU takes for another axis", axis,
                     shape_text(shape));
}

std::string mean_without_dimensions(const Operands& node) {
  const Shape& shape = node.input(0).shape;
  const auto axes = node.integers(1, kLayoutRank);
  if (!axes || node.option("keep_dims") != 0) return {};
  const auto rank = std::ssize(shape);
  Shape kept = shape;
  std::vector<bool> is_dropped(shape.size());
  for (const std::int64_t axis : *axes) {
    if (axis < -rank || axis >= rank) return {};
    kept[(axis + rank) % rank] = 1;
    is_dropped[(axis + rank) % rank] = true;
  }
  Shape result;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!is_dropped[axis]) result.push_back(shape[axis]);
  }
  if (layout_of(kept) == layout_of(result)) return {};
  return fmt::format(
      "has keep_dims off, which the GPU never reads, so it writes {} into a {} tensor",
      shape_text(kept), shape_text(result));
}

std::string pad_value(const Operands& node) {
  const Tensor& value = node.input(2);
  if (value.data.empty() || value.type == Type::Float32 || value.blocking_fault() != nullptr) {
    return {};
  }
  const TensorValues values(node.graph(), node.index_of(value));
  if (values.size() != 1 || values.at(0, Reading::Real) == 0) return {};
  return fmt::format("pads with {}, stored as {}, but the GPU reads those bytes as float32",
                     values.text(0, Reading::Real), type_name(value.type));
}

}  // namespace litelens::gpu
