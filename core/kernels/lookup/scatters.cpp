// Operators that write rows by index.
#include <algorithm>
#include <cstring>

#include "core/kernels/families.h"
#include "core/kernels/lookup/coordinates.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/folder.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// Row i of `in` is folded into row rows[i] of the result, unless that is negative.
void fold_into_rows(Fold fold, const Array& in, std::span<const std::int64_t> rows,
                    const Shape& shape, Array& out) {
  require_same_type(in, out);
  const Folder folder(fold, in.type());
  std::byte* to = allocate_filled(out, shape, folder.identity);
  if (in.size() == 0) return;
  const std::int64_t size = in.size() / std::ssize(rows);
  for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
    if (rows[i] < 0) continue;
    folder.add_rows(in.bytes().data() + i * size * folder.width, 1, size,
                    to + rows[i] * size * folder.width);
  }
}

void run_scatter_nd(Node& node) {
  const Array& updates = node.input(1);
  const Shape shape = node.input(2).integers();
  const IndexedRows places(node.input(0), shape);
  require_shape(updates, places.shape, "the updates");
  node.output().announce(shape);
  fold_into_rows(Fold::Sum, updates, places.rows(), shape, node.output());
}

void run_segment_sum(Node& node) {
  const Array& in = node.input(0);
  const auto ids = integers_of(node.input(1), in.dim(0), "the segment ids");
  require(std::ranges::is_sorted(ids) && (ids.empty() || ids[0] >= 0),
          "the segment ids must ascend from 0");
  const std::int64_t segments = ids.empty() ? 0 : plus(ids.back(), 1);
  fold_into_rows(Fold::Sum, in, ids, joined({segments}, in.shape(), 1), node.output());
}

KernelEntry unsorted_segments(Fold fold) {
  return counting([fold](Node& node) {
    const Array& in = node.input(0);
    const int rank = node.input(1).rank();
    require_shape(in, joined(node.input(1).shape(), in.shape(), rank), "the data");
    const std::int64_t segments = node.input(2).integer();
    const Shape shape = joined({segments}, in.shape(), rank);
    node.output().announce(shape);
    const std::vector<std::int64_t> ids = node.input(1).integers();
    for (const std::int64_t id : ids) {
      if (id >= 0) require_index(id, segments);
    }
    fold_into_rows(fold, in, ids, shape, node.output());
  });
}

void run_sparse_to_dense(Node& node) {
  const Array& indices = node.input(0);
  const Array& values = node.input(2);
  Array& out = node.output();
  require_same_type(values, out);
  const Shape shape = node.input(1).integers();
  out.announce(shape);
  const auto positions = flat_positions(indices, indices.rank() == 0 ? 1 : indices.dim(0), shape);
  if (values.rank() > 0) require_shape(values, {std::ssize(positions)}, "the values");
  std::byte* to = allocate_filled(out, shape, only_element(node.input(3), out, "the default"));
  const std::int64_t width = width_of(out);
  const std::byte* from = values.bytes().data();
  for (const std::int64_t position : positions) {
    std::memcpy(to + position * width, from, width);
    if (values.rank() > 0) from += width;
  }
}

}  // namespace

void add_scatter_kernels(Registry& registry) {
  registry.add(Op::SCATTER_ND, counting(run_scatter_nd, 1));
  registry.add(Op::SEGMENT_SUM, counting(run_segment_sum));
  registry.add(Op::UNSORTED_SEGMENT_SUM, unsorted_segments(Fold::Sum));
  registry.add(Op::UNSORTED_SEGMENT_PROD, unsorted_segments(Fold::Product));
  registry.add(Op::UNSORTED_SEGMENT_MAX, unsorted_segments(Fold::Max));
  registry.add(Op::UNSORTED_SEGMENT_MIN, unsorted_segments(Fold::Min));
  registry.add(Op::SPARSE_TO_DENSE, moving(run_sparse_to_dense));
}

}  // namespace litelens::kernels
