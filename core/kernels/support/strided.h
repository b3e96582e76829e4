#pragma once

#include "core/kernels/support/operands.h"

// Nearly every operator that moves data is a copy from one view of memory to another.
namespace litelens::kernels {

// Where the elements of a view lie in an array, counted in elements. The caller keeps it inside.
struct View {
  // All of a row-major array.
  explicit View(Shape dense_shape);

  // Keeps `count` places of an axis.
  View& narrow(int axis, std::int64_t start, std::int64_t count, std::int64_t step = 1);
  View& permute(std::span<const std::int64_t> order);

  // Repeats axes of size 1, and adds leading ones. Fails if the shapes do not fit.
  View& broadcast(const Shape& target);

  Shape shape;
  Shape strides;
  std::int64_t offset = 0;
};

// The views have the same shape and do not overlap. `width` is the bytes per element.
void copy_view(const std::byte* from, const View& source, std::byte* to, const View& target,
               std::int64_t width);

void fill_view(const Element& value, std::byte* to, const View& target, std::int64_t width);

// Allocates `out` with this value throughout.
std::byte* allocate_filled(Array& out, const Shape& shape, const Element& value);

// Gives `out` the view's values in row-major order, sharing memory where nothing moves. `shape`
// has as many elements as the view.
void emit_view(const Array& in, const View& view, Array& out, const Shape& shape);
void emit_view(const Array& in, const View& view, Array& out);

// Row i of `to` becomes row rows[i] of `from`. Returns the end of what was written.
std::byte* copy_rows(const std::byte* from, std::span<const std::int64_t> rows,
                     std::int64_t row_bytes, std::byte* to);

}  // namespace litelens::kernels
