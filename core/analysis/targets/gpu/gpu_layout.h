#pragma once

#include <array>
#include <cstdint>

#include "core/model/shape.h"

// The delegate reads every shape as batch, height, width and channels. The first dimension is the
// batch at every rank, and the others line up at the end.
namespace litelens::gpu {

inline constexpr std::size_t kLayoutRank = 4;
inline constexpr std::size_t kChannels = 3;

using Layout = std::array<std::int64_t, kLayoutRank>;

// For an axis below a rank of at most 4.
inline std::size_t layout_axis(std::size_t axis, std::size_t rank) {
  return axis == 0 ? 0 : kLayoutRank - rank + axis;
}

// All ones for a rank above 4, which an earlier rule refuses.
inline Layout layout_of(const Shape& shape) {
  Layout layout{1, 1, 1, 1};
  if (shape.size() > kLayoutRank) return layout;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    layout[layout_axis(axis, shape.size())] = shape[axis];
  }
  return layout;
}

}  // namespace litelens::gpu
