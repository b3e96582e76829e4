// Operators that read or change a shape and leave the values where they are.
#include <algorithm>

#include "core/kernels/broadcast.h"
#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/operands.h"

namespace litelens::kernels {
namespace {

Shape requested_shape(const Node& node) {
  if (node.has_input(1) && node.input(1).rank() == 1) return node.input(1).integers();
  Shape shape = node.option("new_shape").integers();
  // Early converters wrote a scalar's shape as [0].
  if (shape.size() == 1 && shape[0] == 0) shape.clear();
  return shape;
}

std::int64_t product_of_positive(Shape shape) {
  std::erase_if(shape, [](std::int64_t size) { return size <= 0; });
  return product(shape);
}

void run_reshape(Node& node) {
  const Array& in = node.input(0);
  const Shape requested = requested_shape(node);
  Shape shape = requested;
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    const bool must_be_zero = in.size() == 0 && std::ranges::count(shape, 0) == 0;
    *open = must_be_zero ? 0 : product_of_positive(in.shape()) / product_of_positive(shape);
  }
  if (element_count(shape) != in.size()) {
    fail("the shape {} cannot become {}", shape_text(in.shape()), shape_text(requested));
  }
  node.output().share(in, shape);
}

void run_squeeze(Node& node) {
  const Array& in = node.input(0);
  const std::vector<std::int64_t> axes = node.option("squeeze_dims").integers();
  Shape shape = in.shape();
  for (const std::int64_t axis : axes) {
    const int place = in.resolve_axis(axis);
    require(in.dim(place) == 1, "axis {} has size {}, so it cannot be dropped", axis,
            in.dim(place));
    shape[place] = -1;
  }
  std::erase(shape, axes.empty() ? 1 : -1);
  node.output().share(in, shape);
}

void run_expand_dims(Node& node) {
  const Array& in = node.input(0);
  node.output().share(in, with_axis(in.shape(), new_axis(node.input(1).integer(), in.rank()), 1));
}

void store_shape(const Shape& shape, Array& out) {
  store_integers(shape, {std::ssize(shape)}, out);
}

void run_shape(Node& node) { store_shape(node.input(0).shape(), node.output()); }

void run_rank(Node& node) { store_integers(Shape{node.input(0).rank()}, {}, node.output()); }

void run_broadcast_args(Node& node) {
  node.output().announce({std::max(node.input(0).size(), node.input(1).size())});
  store_shape(broadcast_shape(node.input(0).integers(), node.input(1).integers()), node.output());
}

void run_bitcast(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  for (const Type type : {in.type(), out.type()}) {
    require(type_bits(type) >= 8, "it does not take {} values", type_name(type));
  }
  const std::int64_t from = width_of(in);
  const std::int64_t to = width_of(out);
  Shape shape = in.shape();
  if (from > to) shape.push_back(from / to);
  if (from < to) {
    require(in.dim(-1) == to / from, "the last axis must have size {}", to / from);
    shape.pop_back();
  }
  std::byte* result = out.allocate_bytes(shape).data();
  std::ranges::copy(in.bytes(), result);
}

}  // namespace

void add_shape_kernels(Registry& registry) {
  registry.add(Op::RESHAPE, moving(run_reshape));
  registry.add(Op::SQUEEZE, moving(run_squeeze));
  registry.add(Op::EXPAND_DIMS, moving(run_expand_dims));
  registry.add(Op::SHAPE, moving(run_shape));
  registry.add(Op::RANK, moving(run_rank));
  registry.add(Op::BROADCAST_ARGS, moving(run_broadcast_args));
  registry.add(Op::BITCAST, moving(run_bitcast));
}

}  // namespace litelens::kernels
