#pragma once

#include <array>

#include "core/kernels/kernel.h"

// Checks on what a model hands to a kernel. Each fails with the cause.
namespace litelens::kernels {

// Arithmetic on dimensions. An empty array may have huge ones, so even these can overflow.
std::int64_t plus(std::int64_t a, std::int64_t b);
std::int64_t times(std::int64_t a, std::int64_t b);
std::int64_t product(std::span<const std::int64_t> sizes);

// An array seen as [outer, length, inner] round one axis.
struct AxisSplit {
  std::int64_t outer = 1;
  std::int64_t length = 1;
  std::int64_t inner = 1;
};
AxisSplit split_at(const Shape& shape, int axis);

// The place of an axis that is to be inserted, counted from the front.
int new_axis(std::int64_t axis, int old_rank);

Shape with_axis(Shape shape, int axis, std::int64_t size);
Shape without_axis(Shape shape, int axis);

// `front`, then the dimensions of `back` from this axis on.
Shape joined(Shape front, const Shape& back, std::size_t from_axis = 0);

// `role` reads as "the filter".
void require_rank(const Array& array, int rank, std::string_view role);
void require_shape(const Array& array, const Shape& shape, std::string_view role);
void require_same_type(const Array& a, const Array& b);
void require_index(std::int64_t index, std::int64_t length);

// An integer input of exactly this many values.
std::vector<std::int64_t> integers_of(const Array& array, std::int64_t count,
                                      std::string_view role);

// A float32 input of exactly this many values.
const float* floats_of(const Array& array, std::int64_t count, std::string_view role);

// The same for an input that may be left out, which gives null.
const float* optional_floats(const Node& node, std::size_t input, std::int64_t count,
                             std::string_view role);

// Bytes per element, for a type whose values can be copied.
std::int64_t width_of(const Array& array);

// The bytes of one element.
using Element = std::array<std::byte, 16>;

// The only value of an array, which has the type of `like`.
Element only_element(const Array& array, const Array& like, std::string_view role);

// What stands for a real 0: the zero point of a quantized array.
Element zero_element(const Array& array);

// Allocates an array of any integer type, and stores the values.
void store_integers(std::span<const std::int64_t> values, const Shape& shape, Array& out);

// Calls visit(T{}) with the C++ type of a real number. Bool counts as uint8_t.
template <typename Visit>
auto visit_number(Type type, Visit&& visit) {
  switch (type) {
    case Type::Float32:
      return visit(float{});
    case Type::Float64:
      return visit(double{});
    case Type::Int8:
      return visit(std::int8_t{});
    case Type::Bool:
    case Type::UInt8:
      return visit(std::uint8_t{});
    case Type::Int16:
      return visit(std::int16_t{});
    case Type::Int32:
      return visit(std::int32_t{});
    case Type::UInt32:
      return visit(std::uint32_t{});
    case Type::Int64:
      return visit(std::int64_t{});
    default:
      fail("it does not take {} values", type_name(type));
  }
}

}  // namespace litelens::kernels
