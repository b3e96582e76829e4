#include "core/kernels/support/operands.h"

#include <cstring>

#include "core/base/checked.h"

namespace litelens::kernels {

std::int64_t plus(std::int64_t a, std::int64_t b) {
  const auto sum = checked_add(a, b);
  require(sum.has_value(), "the size {} + {} is too large", a, b);
  return *sum;
}

std::int64_t times(std::int64_t a, std::int64_t b) {
  const auto result = checked_mul(a, b);
  require(result.has_value(), "the size {} × {} is too large", a, b);
  return *result;
}

std::int64_t product(std::span<const std::int64_t> sizes) {
  std::int64_t result = 1;
  for (const std::int64_t size : sizes) result = times(result, size);
  return result;
}

AxisSplit split_at(const Shape& shape, int axis) {
  const std::span sizes(shape);
  return {product(sizes.first(axis)), shape[axis], product(sizes.subspan(axis + 1))};
}

int new_axis(std::int64_t axis, int old_rank) {
  require(axis >= -old_rank - 1 && axis <= old_rank, "a result of rank {} has no axis {}",
          old_rank + 1, axis);
  return static_cast<int>(axis < 0 ? axis + old_rank + 1 : axis);
}

Shape with_axis(Shape shape, int axis, std::int64_t size) {
  shape.insert(shape.begin() + axis, size);
  return shape;
}

Shape without_axis(Shape shape, int axis) {
  shape.erase(shape.begin() + axis);
  return shape;
}

Shape joined(Shape front, const Shape& back, std::size_t from_axis) {
  for (std::size_t axis = from_axis; axis < back.size(); ++axis) front.push_back(back[axis]);
  return front;
}

void require_rank(const Array& array, int rank, std::string_view role) {
  if (array.rank() == rank) return;
  fail("{} must have rank {}, but has the shape {}", role, rank, shape_text(array.shape()));
}

void require_shape(const Array& array, const Shape& shape, std::string_view role) {
  if (array.shape() == shape) return;
  fail("{} must have the shape {}, not {}", role, shape_text(shape), shape_text(array.shape()));
}

void require_same_type(const Array& a, const Array& b) {
  if (a.type() == b.type()) return;
  fail("it mixes {} and {} tensors", type_name(a.type()), type_name(b.type()));
}

void require_index(std::int64_t index, std::int64_t length) {
  require(index >= 0 && index < length,
          "index {} lies outside an axis of length {}; if it comes from a sample, check that "
          "sample's type and range",
          index, length);
}

namespace {

void require_count(const Array& array, std::int64_t count, std::string_view role) {
  require(array.size() == count, "the number of values in {} must be {}, not {}", role, count,
          array.size());
}

}  // namespace

std::vector<std::int64_t> integers_of(const Array& array, std::int64_t count,
                                      std::string_view role) {
  require_count(array, count, role);
  return array.integers();
}

const float* floats_of(const Array& array, std::int64_t count, std::string_view role) {
  require_count(array, count, role);
  return array.values<float>().data();
}

const float* optional_floats(const Node& node, std::size_t input, std::int64_t count,
                             std::string_view role) {
  return node.has_input(input) ? floats_of(node.input(input), count, role) : nullptr;
}

std::int64_t width_of(const Array& array) {
  const auto width = static_cast<std::int64_t>(element_bytes(array.type()));
  if (width == 0) fail("it does not take {} values", type_name(array.type()));
  return width;
}

Element only_element(const Array& array, const Array& like, std::string_view role) {
  require_same_type(array, like);
  require_count(array, 1, role);
  Element element{};
  std::memcpy(element.data(), array.bytes().data(), width_of(array));
  return element;
}

Element zero_element(const Array& array) {
  Element element{};
  const std::vector<std::int64_t>& zero_points = array.quantization().zero_points;
  if (is_integer(array.type()) && zero_points.size() == 1) {
    std::memcpy(element.data(), zero_points.data(), sizeof(std::int64_t));
  }
  return element;
}

void store_integers(std::span<const std::int64_t> values, const Shape& shape, Array& out) {
  require(is_integer(out.type()), "its result must be of an integer type, not {}",
          type_name(out.type()));
  std::byte* to = out.allocate_bytes(shape).data();
  require_count(out, std::ssize(values), "the result");
  const std::int64_t width = width_of(out);
  for (const std::int64_t& value : values) {
    std::memcpy(to, &value, width);
    to += width;
  }
}

}  // namespace litelens::kernels
