#pragma once

#include <QString>
#include <optional>

#include "core/model/tensor.h"

namespace litelens::ui {

struct Cell {
  std::int64_t row = 0;
  std::int64_t column = 0;

  bool operator==(const Cell&) const = default;
};

// Two axes of a tensor as rows and columns, at one position on each of the others. A scalar has
// neither axis and a vector only rows.
class Slice {
 public:
  Slice() = default;

  // Height and width for an image-like activation, and otherwise the two longest axes.
  Slice(Shape shape, bool is_activation);

  const Shape& shape() const { return shape_; }
  int row_axis() const { return row_axis_; }
  int column_axis() const { return column_axis_; }
  std::int64_t rows() const { return row_axis_ == kNone ? 1 : shape_[row_axis_]; }
  std::int64_t columns() const { return column_axis_ == kNone ? 1 : shape_[column_axis_]; }
  std::int64_t position(int axis) const { return positions_[axis]; }

  // Taking the other's axis swaps the two.
  void set_row_axis(int axis);
  void set_column_axis(int axis);
  void set_position(int axis, std::int64_t position) { positions_[axis] = position; }

  // How far apart neighbours on an axis are in row-major order; 0 for kNone.
  std::int64_t stride(int axis) const;
  std::int64_t index_of(Cell cell) const;

  // Moves to the slice that holds a row-major index, and returns its cell.
  Cell move_to(std::int64_t index);

  bool operator==(const Slice&) const = default;

 private:
  Shape shape_;
  Shape positions_;
  int row_axis_ = kNone;
  int column_axis_ = kNone;
};

// "3, 0, 12" for a row-major index.
QString coordinates_text(const Shape& shape, std::int64_t index);

// "[3, :, :, 12] of 8×5×5×16"
QString slice_text(const Slice& slice);

// From one number for each axis, or a single row-major index. Negative ones count from the end, and
// brackets are ignored. Throws Error with what is wrong.
std::int64_t parse_index(const Shape& shape, const QString& text);

}  // namespace litelens::ui
