#include <algorithm>
#include <utility>

#include "core/kernels/demands/demands.h"
#include "core/kernels/support/operands.h"

namespace litelens::kernels {
namespace {

void demand_one_shape(const Node& node, std::size_t first) {
  for (std::size_t i = first + 1; i < node.inputs.size(); ++i) {
    require_shape(node.input(i), node.input(first).shape(), "every operand");
  }
}

// Unlike SELECT_V2, it does not broadcast.
void demand_of_select(const Node& node) {
  if (std::ranges::all_of(node.inputs, [](const Array* input) { return input->size() == 1; }))
    return;
  demand_one_shape(node, 1);
  const Array& condition = node.input(0);
  const Array& values = node.input(1);
  const bool by_rows =
      condition.rank() == 1 && values.rank() > 0 && condition.dim(0) == values.dim(0);
  if (condition.rank() > 0 && !by_rows) require_shape(condition, values.shape(), "the condition");
}

void demand_of_reshape(const Node& node) {
  if (!node.has_input(1) || node.input(1).type() == Type::Int32) return;
  const Shape shape = node.option("new_shape").integers();
  require(std::ranges::count(shape, -1) != 0 || element_count(shape) == node.input(0).size(),
          "its shape is {}, but the kernel reads only int32", type_name(node.input(1).type()));
}

void demand_neighbouring_axes(const Node& node) {
  Shape axes = node.input(1).integers();
  for (std::int64_t& axis : axes) axis = node.input(0).resolve_axis(axis);
  std::ranges::sort(axes);
  const auto skips = [](std::int64_t a, std::int64_t b) { return b != a + 1; };
  require(std::ranges::adjacent_find(axes, skips) == axes.end(),
          "it reverses axes that are not neighbours, which the kernel cannot");
}

void demand_gapless_segments(const Node& node) {
  std::int64_t last = -1;
  for (const std::int64_t id : node.input(1).integers()) {
    require(id <= std::exchange(last, id) + 1, "its segment ids skip a number before {}", id);
  }
}

void demand_divisor(const Node& node) {
  const Array& divisor = node.input(1);
  if (!is_integer(divisor.type()) || !divisor.quantization().scales.empty()) return;
  require(std::ranges::count(divisor.integers(), 0) == 0, "it divides an integer by zero");
}

void demand_exponent(const Node& node) {
  if (!is_integer(node.input(1).type())) return;
  require(std::ranges::none_of(node.input(1).integers(), [](std::int64_t n) { return n < 0; }),
          "it raises an integer to a negative power");
}

// The runtime works out a size of 0 or less, and refuses that or crashes on it further on.
void demand_room_for_window(const Node& node) {
  if (node.input(0).size() == 0 || node.output().size() > 0) return;
  fail("its window is larger than its input of {}, so the result is empty",
       shape_text(node.input(0).shape()));
}

void demand_list_of_strings(const Array& array) {
  if (array.type() == Type::String) require_rank(array, 1, "a tensor of strings");
}

}  // namespace

void demand_of_shapes(const Node& node) {
  switch (node.op->code) {
    case Op::ADD_N:
    case Op::ATAN2:
      return demand_one_shape(node, 0);
    case Op::AVERAGE_POOL_2D:
    case Op::CONV_2D:
    case Op::CONV_3D:
    case Op::DEPTHWISE_CONV_2D:
    case Op::L2_POOL_2D:
    case Op::MAX_POOL_2D:
      return demand_room_for_window(node);
    case Op::SELECT:
      return demand_of_select(node);
    case Op::RESHAPE:
      return demand_of_reshape(node);
    case Op::REVERSE_V2:
      return demand_neighbouring_axes(node);
    case Op::SEGMENT_SUM:
      return demand_gapless_segments(node);
    case Op::DIV:
    case Op::FLOOR_DIV:
    case Op::FLOOR_MOD:
      return demand_divisor(node);
    case Op::POW:
      return demand_exponent(node);
    case Op::GATHER:
      return demand_list_of_strings(node.input(0));
    case Op::HASHTABLE_LOOKUP:
      return demand_list_of_strings(node.input(2));
    case Op::PAD:
    case Op::PADV2:
      return require_shape(node.input(1), {node.input(0).rank(), 2}, "the paddings");
    case Op::TOPK_V2:
      return require(node.input(1).integer() > 0,
                     "it asks for no values, on which the kernel aborts");
    case Op::UNSORTED_SEGMENT_MAX:
    case Op::UNSORTED_SEGMENT_MIN:
    case Op::UNSORTED_SEGMENT_PROD:
    case Op::UNSORTED_SEGMENT_SUM:
      return require(node.input(1).rank() > 0, "its segment ids are a scalar");
    case Op::SPARSE_TO_DENSE:
      return require(node.input(0).rank() == 2 || node.input(0).size() == node.input(2).size(),
                     "it has {} indices for {} values", node.input(0).size(), node.input(2).size());
    default:
      return;
  }
}

}  // namespace litelens::kernels
