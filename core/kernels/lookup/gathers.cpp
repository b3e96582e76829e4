// Operators that read rows by index.
#include <algorithm>
#include <cmath>

#include "core/kernels/families.h"
#include "core/kernels/lookup/coordinates.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

void gather_along(const Array& in, const Array& indices, int axis, std::int64_t batch_axes,
                  Array& out) {
  require_same_type(in, out);
  require(
      batch_axes >= 0 && batch_axes <= std::min(axis, indices.rank()) &&
          std::equal(in.shape().begin(), in.shape().begin() + batch_axes, indices.shape().begin()),
      "the tensor and the indices do not share {} batch axes", batch_axes);
  const Shape front(in.shape().begin(), in.shape().begin() + axis);
  const Shape shape = joined(joined(front, indices.shape(), batch_axes), in.shape(), axis + 1);
  out.announce(shape);
  const auto [outer, length, inner] = split_at(in.shape(), axis);
  const std::vector<std::int64_t> rows = out.size() == 0 ? Shape() : indices.integers();
  for (const std::int64_t row : rows) require_index(row, length);
  std::byte* to = out.allocate_bytes(shape).data();
  if (out.size() == 0) return;
  const std::int64_t batches = product(std::span(front).first(batch_axes));
  const std::int64_t per_batch = indices.size() / batches;
  const std::int64_t row_bytes = inner * width_of(in);
  const std::byte* from = in.bytes().data();
  for (std::int64_t batch = 0; batch < batches; ++batch) {
    for (std::int64_t left = outer / batches; left > 0; --left, from += length * row_bytes) {
      to = copy_rows(from, std::span(rows).subspan(batch * per_batch, per_batch), row_bytes, to);
    }
  }
}

void run_gather(Node& node) {
  const Array& in = node.input(0);
  const Array& indices = node.input(1);
  const std::int64_t batch_axes = node.option("batch_dims").integer();
  gather_along(in, indices, in.resolve_axis(node.option("axis").integer()),
               batch_axes < 0 ? batch_axes + indices.rank() : batch_axes, node.output());
}

void run_gather_nd(Node& node) {
  const Array& in = node.input(0);
  require_same_type(in, node.output());
  const IndexedRows picked(node.input(1), in.shape());
  node.output().announce(picked.shape);
  const std::vector<std::int64_t> rows = picked.rows();
  copy_rows(in.bytes().data(), rows, times(picked.row_size, width_of(in)),
            node.output().allocate_bytes(picked.shape).data());
}

void run_embedding_lookup(Node& node) {
  const Array& table = node.input(1);
  gather_along(table, node.input(0), table.resolve_axis(0), 0, node.output());
}

// Each output row is a weighted sum, mean or root-normalized sum of rows of the table.
void run_embedding_lookup_sparse(Node& node) {
  enum Combiner { kSum, kMean, kRootOfSquares };
  const Shape dense = node.input(2).integers();
  const Array& table = node.input(4);
  require(!dense.empty(), "the dense shape is empty");
  const auto [outer, rows, width] = split_at(table.shape(), table.resolve_axis(0));
  const Shape shape = joined(Shape(dense.begin(), dense.end() - 1), table.shape(), 1);
  node.output().announce(shape);
  const std::vector<std::int64_t> ids = node.input(0).integers();
  for (const std::int64_t id : ids) require_index(id, rows);
  const auto positions = flat_positions(node.input(1), std::ssize(ids), dense);
  const float* weights = floats_of(node.input(3), std::ssize(ids), "the weights");
  const std::span<float> out = node.output().allocate<float>(shape);
  if (out.empty()) return;
  std::ranges::fill(out, 0.0F);
  const std::int64_t combiner = node.option("combiner").integer();
  std::map<std::int64_t, float> totals;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::int64_t row = positions[i] / dense.back();
    const float* embedding = table.values<float>().data() + ids[i] * width;
    for (std::int64_t k = 0; k < width; ++k) out[row * width + k] += embedding[k] * weights[i];
    totals[row] += combiner == kMean ? weights[i] : weights[i] * weights[i];
  }
  if (combiner == kSum) return;
  for (const auto& [row, total] : totals) {
    const float divisor = combiner == kRootOfSquares ? std::sqrt(total) : total;
    for (float& value : out.subspan(row * width, width)) value /= divisor;
  }
}

}  // namespace

void add_gather_kernels(Registry& registry) {
  registry.add(Op::GATHER, moving(run_gather));
  registry.add(Op::GATHER_ND, moving(run_gather_nd));
  registry.add(Op::EMBEDDING_LOOKUP, {stateless(run_embedding_lookup)});
  registry.add(Op::EMBEDDING_LOOKUP_SPARSE, floating(stateless(run_embedding_lookup_sparse), {4}));
}

}  // namespace litelens::kernels
