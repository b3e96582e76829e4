#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/analysis/targets/gpu/gpu_layout.h"

namespace litelens::gpu {
namespace {

// One axis of a STRIDED_SLICE. A masked bound is left open.
struct AxisRange {
  std::optional<std::int64_t> begin;
  std::optional<std::int64_t> end;
  std::int64_t stride = 1;

  // How many values it takes of an axis. TensorFlow Lite clamps the bounds and the GPU does not.
  std::int64_t length(std::int64_t size, bool clamps) const {
    const auto resolved = [&](std::int64_t bound) {
      if (bound < 0) bound += size;
      return clamps ? std::max<std::int64_t>(0, std::min(bound, size)) : bound;
    };
    const std::int64_t span = resolved(end.value_or(size)) - resolved(begin.value_or(0));
    return ((clamps ? std::max<std::int64_t>(span, 0) : span) + stride - 1) / stride;
  }

  std::string text() const {
    return fmt::format("{}:{}", begin ? std::to_string(*begin) : "",
                       end ? std::to_string(*end) : "");
  }
};

// Empty unless the bounds are constants, and the strides positive.
std::vector<AxisRange> axis_ranges(const Operands& node) {
  const auto begins = node.integers(1, kLayoutRank);
  const auto ends = node.integers(2, kLayoutRank);
  const auto strides = node.integers(3, kLayoutRank);
  if (!begins || !ends || !strides || ends->size() != begins->size() ||
      strides->size() != begins->size() || begins->size() > node.input(0).shape.size()) {
    return {};
  }
  std::vector<AxisRange> ranges(begins->size());
  for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
    if ((*strides)[axis] <= 0) return {};
    if (((node.option("begin_mask") >> axis) & 1) == 0) ranges[axis].begin = (*begins)[axis];
    if (((node.option("end_mask") >> axis) & 1) == 0) ranges[axis].end = (*ends)[axis];
    ranges[axis].stride = (*strides)[axis];
  }
  return ranges;
}

}  // namespace

std::string slice_strides(const Operands& node) {
  const auto strides = node.integers(3, kLayoutRank).value_or(std::vector<std::int64_t>());
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (strides[axis] <= 0) return fmt::format("has the stride {} on axis {}", strides[axis], axis);
  }
  return {};
}

std::string slice_bounds(const Operands& node) {
  const Shape& shape = node.input(0).shape;
  const std::vector<AxisRange> ranges = axis_ranges(node);
  for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
    const AxisRange& range = ranges[axis];
    if (axis > 0 && node.is_placeholder(node.input(0), axis)) continue;
    if (range.length(shape[axis], false) == range.length(shape[axis], true)) continue;
    return fmt::format("takes {} of axis {}, which reaches past its size of {}", range.text(), axis,
                       shape[axis]);
  }
  return {};
}

// Three ranges are read as height, width and channels, though axis 0 of rank 3 is the batch.
std::string slice_first_axis(const Operands& node) {
  const Shape& shape = node.input(0).shape;
  const std::vector<AxisRange> ranges = axis_ranges(node);
  if (ranges.empty() || ranges.size() == kLayoutRank || shape.size() > kLayoutRank) return {};
  Shape result = shape;
  for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
    result[axis] = ranges[axis].length(shape[axis], true);
  }
  if (ranges.size() == 3) {
    // Past axis 0, a range that reaches too far has a rule of its own.
    Layout on_gpu = layout_of(shape);
    for (std::size_t axis = 1; axis < kLayoutRank; ++axis) {
      on_gpu[axis] = ranges[axis - 1].length(on_gpu[axis], axis > 1);
    }
    if (on_gpu == layout_of(result)) return {};
  }
  if (ranges.size() != shape.size()) {
    return fmt::format("has ranges for only {} axes of {}", ranges.size(), shape_text(shape));
  }
  return fmt::format("takes {} of axis 0 of {}, but at rank 3 that axis must be left open",
                     ranges[0].text(), shape_text(shape));
}

}  // namespace litelens::gpu
