// Operators that reorder or repeat a tensor's values.
#include <algorithm>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

void run_transpose(Node& node) {
  const Array& in = node.input(0);
  auto order = integers_of(node.input(1), in.rank(), "the permutation");
  for (std::int64_t& axis : order) axis = in.resolve_axis(axis);
  for (const std::int64_t axis : order) {
    require(std::ranges::count(order, axis) == 1, "the permutation names axis {} twice", axis);
  }
  emit_view(in, View(in.shape()).permute(order), node.output());
}

void run_reverse(Node& node) {
  const Array& in = node.input(0);
  View view(in.shape());
  for (const std::int64_t given : node.input(1).integers()) {
    const int axis = in.resolve_axis(given);
    view.narrow(axis, in.dim(axis) - 1, in.dim(axis), -1);
  }
  emit_view(in, view, node.output());
}

void run_reverse_sequence(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  require_same_type(in, out);
  const int time = in.resolve_axis(node.option("seq_dim").integer());
  const int batch = in.resolve_axis(node.option("batch_dim").integer());
  require(time != batch, "the sequence and the batch are the same axis");
  out.announce(in.shape());
  const auto lengths = integers_of(node.input(1), in.dim(batch), "the list of lengths");
  for (const std::int64_t length : lengths) {
    require(length >= 0 && length <= in.dim(time), "a sequence of {} steps has length {}",
            in.dim(time), length);
  }
  std::byte* to = out.allocate_bytes(in.shape()).data();
  std::ranges::copy(in.bytes(), to);
  for (std::int64_t b = 0; b < std::ssize(lengths); ++b) {
    View part(in.shape());
    part.narrow(batch, b, 1).narrow(time, 0, lengths[b]);
    copy_view(in.bytes().data(), View(part).narrow(time, lengths[b] - 1, lengths[b], -1), to, part,
              width_of(in));
  }
}

void run_broadcast_to(Node& node) {
  const Array& in = node.input(0);
  emit_view(in, View(in.shape()).broadcast(node.input(1).integers()), node.output());
}

// Each axis becomes two, of which the outer one is broadcast.
void run_tile(Node& node) {
  const Array& in = node.input(0);
  const auto repeats = integers_of(node.input(1), in.rank(), "the multiples");
  Shape single;
  Shape repeated;
  Shape shape;
  for (int axis = 0; axis < in.rank(); ++axis) {
    require(repeats[axis] >= 0, "a multiple is {}", repeats[axis]);
    single.insert(single.end(), {1, in.dim(axis)});
    repeated.insert(repeated.end(), {repeats[axis], in.dim(axis)});
    shape.push_back(times(repeats[axis], in.dim(axis)));
  }
  emit_view(in, View(single).broadcast(repeated), node.output(), shape);
}

std::int64_t image_block_size(const Node& node) {
  require_rank(node.input(0), 4, "the input");
  const std::int64_t block = node.option("block_size").integer();
  require(block > 0, "the block size is {}", block);
  return block;
}

void swap_block_rows(Node& node, const Shape& blocks, const Shape& shape) {
  const Array& in = node.input(0);
  if (product(blocks) != in.size()) {
    fail("the block size does not divide the shape {}", shape_text(in.shape()));
  }
  emit_view(in, View(blocks).permute(Shape{0, 1, 3, 2, 4, 5}), node.output(), shape);
}

void run_space_to_depth(Node& node) {
  const std::int64_t block = image_block_size(node);
  const Shape& in = node.input(0).shape();
  swap_block_rows(node, {in[0], in[1] / block, block, in[2] / block, block, in[3]},
                  {in[0], in[1] / block, in[2] / block, times(in[3], times(block, block))});
}

void run_depth_to_space(Node& node) {
  const std::int64_t block = image_block_size(node);
  const Shape& in = node.input(0).shape();
  const std::int64_t depth = in[3] / block / block;
  swap_block_rows(node, {in[0], in[1], in[2], block, block, depth},
                  {in[0], times(in[1], block), times(in[2], block), depth});
}

}  // namespace

void add_rearrange_kernels(Registry& registry) {
  registry.add(Op::TRANSPOSE, moving(run_transpose));
  registry.add(Op::REVERSE_V2, moving(run_reverse));
  registry.add(Op::REVERSE_SEQUENCE, moving(run_reverse_sequence));
  registry.add(Op::BROADCAST_TO, moving(run_broadcast_to));
  registry.add(Op::TILE, moving(run_tile));
  registry.add(Op::SPACE_TO_DEPTH, moving(run_space_to_depth));
  registry.add(Op::DEPTH_TO_SPACE, moving(run_depth_to_space));
}

}  // namespace litelens::kernels
