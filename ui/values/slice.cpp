#include "ui/values/slice.h"

#include <QObject>
#include <QRegularExpression>
#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens::ui {
namespace {

Shape coordinates_of(const Shape& shape, std::int64_t index) {
  Shape coordinates(shape.size());
  for (auto axis = std::ssize(shape) - 1; axis >= 0; --axis) {
    coordinates[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return coordinates;
}

std::int64_t parse_position(const QString& word, std::int64_t size, const std::string& where) {
  bool is_number = false;
  const std::int64_t position = word.toLongLong(&is_number);
  require(is_number, "“{}” is not a whole number.", printable(word.toStdString()));
  require(position >= -size && position < size, "{} goes from 0 to {}.", where, size - 1);
  return position < 0 ? position + size : position;
}

}  // namespace

Slice::Slice(Shape shape, bool is_activation)
    : shape_(std::move(shape)), positions_(shape_.size()) {
  if (shape_.size() < 2) {
    row_axis_ = shape_.empty() ? kNone : 0;
    return;
  }
  std::vector<int> axes(shape_.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  std::ranges::stable_sort(axes, std::greater(), [this](int axis) { return shape_[axis]; });
  if (is_activation && shape_.size() == 4 && shape_[1] > 1 && shape_[2] > 1) axes = {1, 2};
  // A single long axis reads best downwards.
  const bool in_order = axes[0] < axes[1] || (shape_[axes[1]] <= 1 && shape_[axes[0]] > 1);
  row_axis_ = axes[in_order ? 0 : 1];
  column_axis_ = axes[in_order ? 1 : 0];
}

void Slice::set_row_axis(int axis) {
  if (axis == column_axis_) column_axis_ = row_axis_;
  row_axis_ = axis;
}

void Slice::set_column_axis(int axis) {
  if (axis == row_axis_) row_axis_ = column_axis_;
  column_axis_ = axis;
}

std::int64_t Slice::stride(int axis) const {
  if (axis == kNone) return 0;
  return std::accumulate(shape_.begin() + axis + 1, shape_.end(), std::int64_t{1},
                         std::multiplies());
}

std::int64_t Slice::index_of(Cell cell) const {
  std::int64_t index = 0;
  for (int axis = 0; axis < std::ssize(shape_); ++axis) {
    index = index * shape_[axis] + (axis == row_axis_      ? cell.row
                                    : axis == column_axis_ ? cell.column
                                                           : positions_[axis]);
  }
  return index;
}

Cell Slice::move_to(std::int64_t index) {
  positions_ = coordinates_of(shape_, index);
  return {row_axis_ == kNone ? 0 : positions_[row_axis_],
          column_axis_ == kNone ? 0 : positions_[column_axis_]};
}

QString coordinates_text(const Shape& shape, std::int64_t index) {
  QStringList parts;
  for (const std::int64_t part : coordinates_of(shape, index)) parts << QString::number(part);
  return parts.join(", ");
}

QString slice_text(const Slice& slice) {
  QStringList positions;
  for (int axis = 0; axis < std::ssize(slice.shape()); ++axis) {
    const bool shown = axis == slice.row_axis() || axis == slice.column_axis();
    positions << (shown ? ":" : QString::number(slice.position(axis)));
  }
  return QObject::tr("[%1] of %2")
      .arg(positions.join(", "), QString::fromStdString(shape_text(slice.shape())));
}

std::int64_t parse_index(const Shape& shape, const QString& text) {
  static const QRegularExpression kSeparators(R"([\s,;\[\]()]+)");
  const QStringList words = text.split(kSeparators, Qt::SkipEmptyParts);
  if (words.size() == 1) {
    return parse_position(words.front(), element_count(shape).value_or(0), "A single index");
  }
  require(words.size() == std::ssize(shape), "Give {} for the shape {}, or one row-major index.",
          counted(shape.size(), "number"), shape_text(shape));
  std::int64_t index = 0;
  for (int axis = 0; axis < words.size(); ++axis) {
    index = index * shape[axis] +
            parse_position(words[axis], shape[axis], fmt::format("Axis {}", axis));
  }
  return index;
}

}  // namespace litelens::ui
