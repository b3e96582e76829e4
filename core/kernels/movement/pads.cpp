// Operators that add margins round or between a tensor's values, or crop them.
#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// Two per axis: before and after.
using Margins = std::vector<std::int64_t>;

Margins margins_of(const Array& array, std::int64_t axes) {
  Margins margins = integers_of(array, 2 * axes, "the list of margins");
  for (const std::int64_t margin : margins) require(margin >= 0, "a margin is {}", margin);
  return margins;
}

Shape padded_shape(const Array& in, const Margins& margins) {
  Shape shape = in.shape();
  for (int axis = 0; axis < in.rank(); ++axis) {
    shape[axis] = plus(shape[axis], plus(margins[2 * axis], margins[2 * axis + 1]));
  }
  return shape;
}

// Allocates `out` and copies the input to its middle, leaving the margins unwritten.
std::byte* place_within_margins(const Array& in, const Margins& margins, Array& out) {
  require_same_type(in, out);
  const Shape shape = padded_shape(in, margins);
  std::byte* to = out.allocate_bytes(shape).data();
  View middle(shape);
  for (int axis = 0; axis < in.rank(); ++axis) middle.narrow(axis, margins[2 * axis], in.dim(axis));
  copy_view(in.bytes().data(), View(in.shape()), to, middle, width_of(in));
  return to;
}

void pad_with(const Element& value, const Array& in, const Margins& margins, Array& out) {
  std::byte* to = place_within_margins(in, margins, out);
  View rest(out.shape());
  for (int axis = 0; axis < in.rank(); ++axis) {
    const std::int64_t before = margins[2 * axis];
    const std::int64_t after = margins[2 * axis + 1];
    if (before == 0 && after == 0) continue;
    fill_view(value, to, View(rest).narrow(axis, 0, before), width_of(in));
    fill_view(value, to, View(rest).narrow(axis, before + in.dim(axis), after), width_of(in));
    rest.narrow(axis, before, in.dim(axis));
  }
}

void run_pad(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  const Margins margins = margins_of(node.input(1), in.rank());
  out.announce(padded_shape(in, margins));
  pad_with(
      node.has_input(2) ? only_element(node.input(2), in, "the padding value") : zero_element(out),
      in, margins, out);
}

// Margins are mirrored from the output itself, last axis first, which fills the corners too.
void run_mirror_pad(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  const Margins margins = margins_of(node.input(1), in.rank());
  const std::int64_t skipped = node.option("mode").integer() == 0 ? 1 : 0;  // REFLECT
  for (int axis = 0; axis < in.rank(); ++axis) {
    const std::int64_t widest = std::max(margins[2 * axis], margins[2 * axis + 1]);
    require(widest == 0 || widest <= in.dim(axis) - skipped,
            "axis {}, of length {}, is too short to mirror {}", axis, in.dim(axis), widest);
  }
  std::byte* to = place_within_margins(in, margins, out);
  for (int axis = in.rank() - 1; axis >= 0; --axis) {
    View known(out.shape());
    for (int outer = 0; outer < axis; ++outer)
      known.narrow(outer, margins[2 * outer], in.dim(outer));
    const auto mirror = [&](std::int64_t from, std::int64_t start, std::int64_t count) {
      if (count == 0) return;
      copy_view(to, View(known).narrow(axis, from, count, -1), to,
                View(known).narrow(axis, start, count), width_of(in));
    };
    const std::int64_t before = margins[2 * axis];
    const std::int64_t end = before + in.dim(axis);
    mirror(plus(before, before - 1 + skipped), 0, before);
    mirror(end - 1 - skipped, end, margins[2 * axis + 1]);
  }
}

void run_dilate(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  require_same_type(in, out);
  const auto factors = integers_of(node.input(1), in.rank(), "the dilations");
  Shape shape = in.shape();
  for (int axis = 0; axis < in.rank(); ++axis) {
    require(factors[axis] > 0, "a dilation is {}", factors[axis]);
    if (shape[axis] > 0) shape[axis] = plus(times(shape[axis] - 1, factors[axis]), 1);
  }
  out.announce(shape);
  std::byte* to = allocate_filled(out, shape, only_element(node.input(2), in, "the padding value"));
  View spread(shape);
  for (int axis = 0; axis < in.rank(); ++axis) spread.narrow(axis, 0, in.dim(axis), factors[axis]);
  copy_view(in.bytes().data(), View(in.shape()), to, spread, width_of(in));
}

// The blocks of SPACE_TO_BATCH_ND and its inverse, with margins for every axis of the input.
struct BatchBlocks {
  explicit BatchBlocks(const Node& node) : sizes(node.input(1).integers()) {
    const int rank = node.input(0).rank();
    require(std::ssize(sizes) < rank, "it has {} block sizes for rank {}", sizes.size(), rank);
    for (const std::int64_t size : sizes) require(size > 0, "a block size is {}", size);
    margins = joined({0, 0}, margins_of(node.input(2), std::ssize(sizes)));
    margins.resize(2 * static_cast<std::size_t>(rank));
  }

  // Sees a padded [batch, space..., rest] as [place in block..., batch, block..., rest].
  View batched_view(const Shape& padded) const {
    const std::int64_t count = std::ssize(sizes);
    Shape split{padded[0]};
    Shape order(2 * count + 2);
    for (std::int64_t i = 0; i < count; ++i) {
      require(padded[i + 1] % sizes[i] == 0, "blocks of {} do not divide a padded length of {}",
              sizes[i], padded[i + 1]);
      split.insert(split.end(), {padded[i + 1] / sizes[i], sizes[i]});
      order[i] = 2 * i + 2;
      order[count + 1 + i] = 2 * i + 1;
    }
    split.push_back(product(std::span(padded).subspan(count + 1)));
    order.back() = 2 * count + 1;
    return View(split).permute(order);
  }

  Shape sizes;
  Margins margins;
};

void run_space_to_batch(Node& node) {
  const BatchBlocks blocks(node);
  Array& out = node.output();
  Shape shape = padded_shape(node.input(0), blocks.margins);
  const View places = blocks.batched_view(shape);
  shape[0] = times(shape[0], product(blocks.sizes));
  for (std::size_t i = 0; i < blocks.sizes.size(); ++i) shape[i + 1] /= blocks.sizes[i];
  out.announce(shape);
  Array padded = out.scratch(out.type());
  pad_with(zero_element(out), node.input(0), blocks.margins, padded);
  emit_view(padded, places, out, shape);
}

void run_batch_to_space(Node& node) {
  const BatchBlocks blocks(node);
  const Array& in = node.input(0);
  Shape shape = in.shape();
  require(shape[0] % product(blocks.sizes) == 0, "the blocks do not divide a batch of {}",
          shape[0]);
  shape[0] /= product(blocks.sizes);
  for (std::size_t i = 0; i < blocks.sizes.size(); ++i) {
    shape[i + 1] = times(shape[i + 1], blocks.sizes[i]);
  }
  View kept(shape);
  for (int axis = 0; axis < in.rank(); ++axis) {
    const std::int64_t cropped = plus(blocks.margins[2 * axis], blocks.margins[2 * axis + 1]);
    require(cropped <= shape[axis], "it crops {} from a length of {}", cropped, shape[axis]);
    kept.narrow(axis, blocks.margins[2 * axis], shape[axis] - cropped);
  }
  node.output().announce(kept.shape);
  Array padded = node.output().scratch(in.type());
  const View places = blocks.batched_view(shape);
  copy_view(in.bytes().data(), View(places.shape), padded.allocate_bytes(shape).data(), places,
            width_of(in));
  emit_view(padded, kept, node.output());
}

}  // namespace

void add_pad_kernels(Registry& registry) {
  registry.add(Op::PAD, moving(run_pad));
  registry.add(Op::PADV2, moving(run_pad));
  registry.add(Op::MIRROR_PAD, moving(run_mirror_pad));
  registry.add(Op::DILATE, moving(run_dilate));
  registry.add(Op::SPACE_TO_BATCH_ND, moving(run_space_to_batch));
  registry.add(Op::BATCH_TO_SPACE_ND, moving(run_batch_to_space));
}

}  // namespace litelens::kernels
