#pragma once

#include "core/kernels/support/operands.h"

namespace litelens::kernels {

// Reads `count` tuples of indices into these leading axes, and gives each one's row-major
// position. Fails on an index out of range.
inline std::vector<std::int64_t> flat_positions(const Array& indices, std::int64_t count,
                                                std::span<const std::int64_t> axes) {
  const auto values = integers_of(indices, times(count, std::ssize(axes)), "the indices");
  require(!axes.empty() || count <= 1, "its indices are empty");
  std::vector<std::int64_t> positions(count);
  auto next = values.begin();
  for (std::int64_t& position : positions) {
    for (const std::int64_t length : axes) {
      require_index(*next, length);
      position = plus(times(position, length), *next++);
    }
  }
  return positions;
}

// GATHER_ND and SCATTER_ND: the last axis of the indices runs over the leading axes of a tensor.
struct IndexedRows {
  IndexedRows(const Array& given, const Shape& tensor) : indices(given) {
    const std::int64_t depth = indices.dim(-1);
    require(depth <= std::ssize(tensor), "it has {} indices for a tensor of rank {}", depth,
            tensor.size());
    const Shape tuples = without_axis(indices.shape(), indices.rank() - 1);
    count = product(tuples);
    axes.assign(tensor.begin(), tensor.begin() + depth);
    row_size = product(std::span(tensor).subspan(depth));
    shape = joined(tuples, tensor, depth);
  }

  std::vector<std::int64_t> rows() const { return flat_positions(indices, count, axes); }

  const Array& indices;
  std::int64_t count = 0;
  Shape axes;
  std::int64_t row_size = 0;
  Shape shape;  // Of all the rows together.
};

}  // namespace litelens::kernels
