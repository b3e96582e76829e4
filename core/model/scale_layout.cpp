#include "core/model/scale_layout.h"

#include <algorithm>
#include <numeric>

#include "core/base/checked.h"
#include "core/base/limits.h"

namespace litelens {

std::optional<ScaleLayout> ScaleLayout::of(const Shape& shape, const Quantization& quantization) {
  using Kind = Quantization::Kind;
  const int rank = static_cast<int>(shape.size());
  const bool blocked = quantization.kind == Kind::Blockwise ||
                       (quantization.kind == Kind::MultiAxis && quantization.block_size != 0);
  if (blocked && (quantization.block_size <= 0 || rank == 0)) return std::nullopt;

  std::vector<int> axes;
  if (quantization.kind == Kind::PerAxis) {
    axes = {quantization.axis};
  } else if (quantization.kind == Kind::Blockwise) {
    axes.resize(shape.size());
    std::iota(axes.begin(), axes.end(), 0);
  } else if (quantization.kind == Kind::MultiAxis) {
    axes = quantization.axes;
    if (axes.empty()) return std::nullopt;
    // Blocks run along a row, whether or not the file lists that axis.
    if (blocked && std::ranges::count(axes, rank - 1) == 0) axes.push_back(rank - 1);
  }

  ScaleLayout layout;
  for (const int axis : axes) {
    if (axis < 0 || axis >= rank || std::ranges::count(axes, axis) > 1) return std::nullopt;
    const std::int64_t stride =
        std::accumulate(shape.begin() + axis + 1, shape.end(), std::int64_t{1}, std::multiplies());
    const std::int64_t block = blocked && axis == rank - 1 ? quantization.block_size : 1;
    layout.axes_.push_back({stride, shape[axis], block, ceil_div(shape[axis], block)});
    layout.scale_count_ *= layout.axes_.back().blocks;
  }
  return layout;
}

std::int64_t ScaleLayout::scale_index(std::int64_t value) const {
  std::int64_t index = 0;
  for (const Axis& axis : axes_) {
    index = index * axis.blocks + value / axis.stride % axis.size / axis.block;
  }
  return index;
}

std::int64_t ScaleLayout::run_length(std::int64_t value) const {
  std::int64_t length = limits::kTensorValues;
  for (const Axis& axis : axes_) {
    const std::int64_t position = value / axis.stride % axis.size;
    const std::int64_t steps = std::min(axis.block - position % axis.block, axis.size - position);
    length = std::min(length, steps * axis.stride - value % axis.stride);
  }
  return length;
}

}  // namespace litelens
