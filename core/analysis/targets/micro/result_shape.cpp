#include "core/analysis/targets/micro/result_shape.h"

#include <algorithm>

#include "core/analysis/targets/micro/kernels.h"
#include "core/base/limits.h"
#include "core/model/operator_table.h"

namespace litelens::micro {
namespace {

using KnownShape = std::optional<Shape>;

// Without the last `kept` axes of each input.
Shape broadcast_result(const Operands& node, std::size_t kept = 0) {
  Shape result;
  for (int position = 0; position < node.inputs(); ++position) {
    Shape shape = node.input(position).shape;
    shape.resize(shape.size() - std::min(kept, shape.size()));
    if (shape.size() > result.size())
      result.insert(result.begin(), shape.size() - result.size(), 1);
    auto size = result.end() - std::ssize(shape);
    for (const std::int64_t own : shape) {
      if (*size == 1) *size = own;
      ++size;
    }
  }
  return result;
}

// The kernel knows neither an ellipsis nor new axes.
KnownShape strided_slice_result(const Operands& node) {
  const Shape& input = node.input(0).shape;
  const auto begins = constant_integers(node, 1);
  const auto ends = constant_integers(node, 2);
  const auto strides = constant_integers(node, 3);
  if (std::min({begins.size(), ends.size(), strides.size()}) < input.size()) return std::nullopt;
  Shape result;
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    const auto has = [&](std::string_view mask) { return (node.option(mask) >> axis & 1) != 0; };
    if (has("shrink_axis_mask")) continue;
    const std::int64_t size = input[axis];
    const std::int64_t stride = strides[axis];
    if (stride == 0) return std::nullopt;
    const std::int64_t low = stride > 0 ? 0 : -1;
    const auto within = [&](std::int64_t at) {
      return std::clamp(at < 0 ? at + size : at, low, low + size);
    };
    const std::int64_t begin =
        has("begin_mask") ? (stride > 0 ? 0 : size - 1) : within(begins[axis]);
    const std::int64_t end = has("end_mask") ? (stride > 0 ? size : -1) : within(ends[axis]);
    const std::int64_t length = std::max<std::int64_t>(stride > 0 ? end - begin : begin - end, 0);
    result.push_back((length + std::abs(stride) - 1) / std::abs(stride));
  }
  return result;
}

KnownShape padded_result(const Operands& node) {
  Shape result = node.input(0).shape;
  const auto paddings = constant_integers(node, 1);
  if (paddings.size() != 2 * result.size()) return std::nullopt;
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    result[axis] += paddings[2 * axis] + paddings[2 * axis + 1];
  }
  return result;
}

KnownShape sliced_result(const Operands& node) {
  const Shape& input = node.input(0).shape;
  const auto begins = constant_integers(node, 1);
  Shape result = constant_integers(node, 2);
  if (result.size() != input.size()) return std::nullopt;
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    if (result[axis] != -1) continue;
    if (begins.size() != input.size()) return std::nullopt;
    result[axis] = input[axis] - begins[axis];
  }
  return result;
}

KnownShape reduced_result(const Operands& node) {
  Shape result = node.input(0).shape;
  if (!node.is_constant(1)) return std::nullopt;
  for (std::int64_t axis : constant_integers(node, 1)) {
    if (axis < 0) axis += std::ssize(result);
    if (axis < 0 || axis >= std::ssize(result)) return std::nullopt;
    result[axis] = 1;
  }
  return result;
}

KnownShape windowed_result(const Operands& node) {
  Shape result = node.input(0).shape;
  const Shape& filter = node.input(1).shape;
  const bool pools = node.inputs() == 1;
  if (result.size() != 4 || (!pools && filter.size() != 4)) return std::nullopt;
  for (const int axis : {1, 2}) {
    const std::int64_t stride = node.option(axis == 1 ? "stride_h" : "stride_w");
    const std::int64_t reach =
        pools ? node.option(axis == 1 ? "filter_height" : "filter_width") - 1
              : (filter[axis] - 1) *
                    node.option(axis == 1 ? "dilation_h_factor" : "dilation_w_factor");
    if (stride <= 0) return std::nullopt;
    const bool is_valid_only = node.option("padding") == 1;
    result[axis] = (result[axis] - (is_valid_only ? reach : 0) + stride - 1) / stride;
  }
  if (!pools) result[3] = filter[node.op().code == Op::CONV_2D ? 0 : 3];
  return result;
}

KnownShape dense_result(const Operands& node) {
  const Shape& weights = node.input(1).shape;
  if (weights.size() != 2 || weights[1] <= 0) return std::nullopt;
  return Shape{static_cast<std::int64_t>(value_count_of(node.input(0))) / weights[1], weights[0]};
}

KnownShape resized_result(const Operands& node) {
  const Shape& input = node.input(0).shape;
  const auto size = constant_integers(node, 1);
  if (input.size() != 4 || size.size() != 2) return std::nullopt;
  return Shape{input[0], size[0], size[1], input[3]};
}

KnownShape product_result(const Operands& node) {
  const Shape& left = node.input(0).shape;
  const Shape& right = node.input(1).shape;
  if (left.size() < 2 || right.size() < 2) return std::nullopt;
  Shape result = broadcast_result(node, 2);
  result.push_back(left[left.size() - (node.option("adj_x") != 0 ? 1 : 2)]);
  result.push_back(right[right.size() - (node.option("adj_y") != 0 ? 2 : 1)]);
  return result;
}

// The axes of `table` from `first` up to `last` give way to `indices`.
KnownShape gathered_result(Shape table, std::int64_t first, std::int64_t last,
                           std::span<const std::int64_t> indices) {
  if (first < 0 || last < first || last > std::ssize(table)) return std::nullopt;
  table.insert(table.erase(table.begin() + first, table.begin() + last), indices.begin(),
               indices.end());
  return table;
}

KnownShape gather_result(const Operands& node) {
  const Shape& table = node.input(0).shape;
  const std::span indices(node.input(1).shape);
  if (node.op().code == Op::GATHER_ND) {
    if (indices.empty()) return std::nullopt;
    return gathered_result(table, 0, indices.back(), indices.first(indices.size() - 1));
  }
  const std::int64_t axis = node.option("axis") + (node.option("axis") < 0 ? std::ssize(table) : 0);
  const std::int64_t shared =
      node.option("batch_dims") + (node.option("batch_dims") < 0 ? std::ssize(indices) : 0);
  if (shared < 0 || shared > std::ssize(indices)) return std::nullopt;
  return gathered_result(table, axis, axis + 1, indices.subspan(shared));
}

KnownShape with_last_axis(Shape shape, std::int64_t size) {
  if (shape.empty()) return std::nullopt;
  shape.back() = size;
  return shape;
}

std::int64_t rows_of(const Tensor& weights) { return weights.shape.empty() ? 0 : weights.shape[0]; }

}  // namespace

std::optional<Shape> result_shape(const Operands& node) {
  switch (node.op().code) {
    case Op::AVERAGE_POOL_2D:
    case Op::CONV_2D:
    case Op::DEPTHWISE_CONV_2D:
    case Op::L2_POOL_2D:
    case Op::MAX_POOL_2D:
      return windowed_result(node);
    case Op::FULLY_CONNECTED:
      return dense_result(node);
    case Op::BATCH_MATMUL:
      return product_result(node);
    case Op::UNIDIRECTIONAL_SEQUENCE_LSTM:
      return with_last_axis(node.input(0).shape, rows_of(node.input(2)));
    case Op::SVDF:
      return with_last_axis(
          node.input(0).shape,
          rows_of(node.input(1)) / std::max<std::int64_t>(node.option("rank"), 1));
    case Op::ARG_MAX:
    case Op::ARG_MIN:
    case Op::MEAN:
    case Op::REDUCE_ALL:
    case Op::REDUCE_MAX:
    case Op::REDUCE_MIN:
    case Op::SUM:
      return reduced_result(node);
    case Op::MIRROR_PAD:
    case Op::PAD:
    case Op::PADV2:
      return padded_result(node);
    case Op::RESIZE_BILINEAR:
    case Op::RESIZE_NEAREST_NEIGHBOR:
      return resized_result(node);
    case Op::SLICE:
      return sliced_result(node);
    case Op::STRIDED_SLICE:
      return strided_slice_result(node);
    case Op::GATHER:
    case Op::GATHER_ND:
      return gather_result(node);
    case Op::EMBEDDING_LOOKUP:
      return gathered_result(node.input(1).shape, 0, 1, node.input(0).shape);
    case Op::SELECT_V2:
      return broadcast_result(node);
    case Op::BROADCAST_TO:
      return constant_integers(node, 1);
    case Op::FILL:
      return constant_integers(node, 0);
    case Op::TRANSPOSE_CONV:
      return node.is_constant(0) ? KnownShape(constant_integers(node, 0)) : std::nullopt;
    default:
      return has_trait(node.op(), Trait::Broadcasts) ? KnownShape(broadcast_result(node))
                                                     : std::nullopt;
  }
}

bool replaces_stored_shape(const Operator& op) {
  return op.code == Op::DEPTH_TO_SPACE || op.code == Op::EMBEDDING_LOOKUP ||
         op.code == Op::GATHER || op.code == Op::GATHER_ND || op.code == Op::L2_POOL_2D ||
         op.code == Op::SPACE_TO_DEPTH;
}

std::vector<std::int64_t> constant_integers(const Operands& node, int position) {
  auto values = node.integers(position, std::int64_t{2} * limits::kTensorRank).value_or(Shape());
  for (std::int64_t& value : values) value = std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX);
  return values;
}

}  // namespace litelens::micro
