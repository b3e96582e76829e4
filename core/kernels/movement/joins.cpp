// Operators that join tensors along an axis, or split one.
#include <algorithm>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// With `stacks`, each input is one place of the axis and lacks that axis itself.
void join_inputs(Node& node, const Shape& shape, int axis, bool stacks) {
  Array& out = node.output();
  Shape expected = stacks ? without_axis(shape, axis) : shape;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    if (!stacks) expected[axis] = node.input(i).dim(axis);
    require_same_type(node.input(i), out);
    if (node.input(i).shape() == expected) continue;
    fail("input {} has the shape {}, which cannot be joined to {} along axis {}", i,
         shape_text(node.input(i).shape()), shape_text(node.input(0).shape()), axis);
  }
  std::byte* to = out.allocate_bytes(shape).data();
  std::int64_t start = 0;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const Array& part = node.input(i);
    View place(shape);
    place.narrow(axis, start, stacks ? 1 : part.dim(axis));
    start += place.shape[axis];
    copy_view(part.bytes().data(), View(place.shape), to, place, width_of(out));
  }
}

void run_pack(Node& node) {
  const Array& first = node.input(0);
  const int axis = new_axis(node.option("axis").integer(), first.rank());
  join_inputs(node, with_axis(first.shape(), axis, std::ssize(node.inputs)), axis, true);
}

void run_concatenation(Node& node) {
  require(node.option("fused_activation_function").integer() == 0,
          "it has a fused activation, which TensorFlow Lite refuses too");
  const Array& first = node.input(0);
  if (first.rank() == 0) return run_pack(node);
  const int axis = first.resolve_axis(node.option("axis").integer());
  Shape shape = first.shape();
  for (std::size_t i = 1; i < node.inputs.size(); ++i) {
    shape[axis] = plus(shape[axis], node.input(i).dim(axis));
  }
  join_inputs(node, shape, axis, false);
}

void split_into_outputs(Node& node, const Array& in, int axis, const Shape& sizes, bool unstacks) {
  std::int64_t total = 0;
  for (const std::int64_t size : sizes) {
    require(size >= 0, "a part has the size {}", size);
    total = plus(total, size);
  }
  require(total == in.dim(axis), "its {} parts cover {} places of axis {}, which has {}",
          sizes.size(), total, axis, in.dim(axis));
  std::int64_t start = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    View part(in.shape());
    part.narrow(axis, start, sizes[i]);
    emit_view(in, part, node.output(i), unstacks ? without_axis(part.shape, axis) : part.shape);
    start += sizes[i];
  }
}

void run_split(Node& node) {
  const Array& in = node.input(1);
  const int axis = in.resolve_axis(node.input(0).integer());
  const std::int64_t parts = std::ssize(node.outputs);
  require(parts > 0, "it has no outputs");
  split_into_outputs(node, in, axis, Shape(parts, in.dim(axis) / parts), false);
}

void run_split_v(Node& node) {
  const Array& in = node.input(0);
  const int axis = in.resolve_axis(node.input(2).integer());
  Shape sizes = integers_of(node.input(1), std::ssize(node.outputs), "the list of sizes");
  if (const auto open = std::ranges::find(sizes, -1); open != sizes.end()) {
    std::int64_t taken = 0;
    for (const std::int64_t size : sizes) taken = plus(taken, std::max<std::int64_t>(size, 0));
    *open = in.dim(axis) - taken;
  }
  split_into_outputs(node, in, axis, sizes, false);
}

void run_unpack(Node& node) {
  const Array& in = node.input(0);
  split_into_outputs(node, in, in.resolve_axis(node.option("axis").integer()),
                     Shape(node.outputs.size(), 1), true);
}

}  // namespace

void add_join_kernels(Registry& registry) {
  registry.add(Op::CONCATENATION, moving(run_concatenation));
  registry.add(Op::PACK, moving(run_pack));
  registry.add(Op::SPLIT, moving(run_split));
  registry.add(Op::SPLIT_V, moving(run_split_v));
  registry.add(Op::UNPACK, moving(run_unpack));
}

}  // namespace litelens::kernels
