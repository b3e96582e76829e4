#include "ui/values/value_grid.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QScrollBar>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "ui/plots/brief_text.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// As many as a spreadsheet has rows.
constexpr std::int64_t kMostCopiedValues = 1 << 20;

int bar_position(std::int64_t cells) {
  return static_cast<int>(std::clamp<std::int64_t>(cells, 0, std::numeric_limits<int>::max()));
}

// A neighbour scrolls in at the edge; a cell that is far away goes to the middle.
void scroll_into_view(QScrollBar& bar, std::int64_t cell, std::int64_t page, bool centre) {
  const std::int64_t first = bar.value();
  if (cell >= first && cell < first + page) return;
  bar.setValue(bar_position(centre ? cell - page / 2 : cell < first ? cell : cell - page + 1));
}

}  // namespace

ValueGrid::ValueGrid(QWidget* parent)
    : QAbstractScrollArea(parent), text_(mono_font()), faint_text_(text_) {
  const QFontMetrics metrics(mono_font());
  cell_size_ = {1, metrics.height() + 6};
  baseline_ = 3 + metrics.ascent();
  setFrameShape(NoFrame);
  setAccessibleName(tr("Value grid"));
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&Theme::instance(), &Theme::changed, this,
          [this] { set_tint(tint_ ? std::optional(tint_->range()) : std::nullopt); });
}

void ValueGrid::show_values(const ShownValues& values, const Slice& slice) {
  const bool same_cells = slice.shape() == slice_.shape() &&
                          slice.row_axis() == slice_.row_axis() &&
                          slice.column_axis() == slice_.column_axis();
  shown_ = values;
  slice_ = slice;
  const auto width_of = [this](std::size_t characters) {
    return qRound(text_.advance() * static_cast<double>(characters)) + 14;
  };
  cell_size_.setWidth(width_of(std::max<std::size_t>(values.column_characters(),
                                                     std::to_string(last_cell().column).size())));
  header_width_ = width_of(std::max<std::size_t>(3, std::to_string(last_cell().row).size()));
  update_scroll_bars();
  if (!same_cells) {
    current_ = anchor_ = {};
    verticalScrollBar()->setValue(0);
    horizontalScrollBar()->setValue(0);
  }
  viewport()->update();
  emit current_changed();
}

void ValueGrid::clear() {
  shown_.reset();
  viewport()->update();
}

void ValueGrid::set_tint(std::optional<Interval> range) {
  tint_.reset();
  if (range) tint_.emplace(ColorScale::Use::Tint).set_range(*range);
  viewport()->update();
}

Cell ValueGrid::first_visible() const {
  return {verticalScrollBar()->value(), horizontalScrollBar()->value()};
}

Cell ValueGrid::whole_cells_in_view() const {
  return {std::max(1, viewport()->height() / cell_size_.height() - 1),
          std::max(1, (viewport()->width() - header_width_) / cell_size_.width())};
}

QRect ValueGrid::cell_rect(Cell cell) const {
  const auto offset = [](std::int64_t cells) {
    return static_cast<int>(std::clamp<std::int64_t>(cells, -10'000, 10'000));
  };
  const Cell first = first_visible();
  return {QPoint(header_width_ + offset(cell.column - first.column) * cell_size_.width(),
                 (1 + offset(cell.row - first.row)) * cell_size_.height()),
          cell_size_};
}

Cell ValueGrid::cell_at(QPoint point) const {
  const auto cells = [](int pixels, double size) {
    return static_cast<std::int64_t>(std::floor(pixels / size));
  };
  return {first_visible().row + cells(point.y(), cell_size_.height()) - 1,
          first_visible().column + cells(point.x() - header_width_, cell_size_.width())};
}

Cell ValueGrid::selection_start() const {
  return {std::min(current_.row, anchor_.row), std::min(current_.column, anchor_.column)};
}

Cell ValueGrid::selection_end() const {
  return {std::max(current_.row, anchor_.row), std::max(current_.column, anchor_.column)};
}

void ValueGrid::update_scroll_bars() {
  const Cell page = whole_cells_in_view();
  verticalScrollBar()->setRange(0, bar_position(slice_.rows() - page.row));
  verticalScrollBar()->setPageStep(bar_position(page.row));
  horizontalScrollBar()->setRange(0, bar_position(slice_.columns() - page.column));
  horizontalScrollBar()->setPageStep(bar_position(page.column));
}

void ValueGrid::resizeEvent(QResizeEvent* /*event*/) { update_scroll_bars(); }

void ValueGrid::set_current(Cell cell, bool extend) {
  if (!shown_) return;
  const Cell before = current_;
  current_ = {std::clamp<std::int64_t>(cell.row, 0, last_cell().row),
              std::clamp<std::int64_t>(cell.column, 0, last_cell().column)};
  if (!extend) anchor_ = current_;
  const Cell page = whole_cells_in_view();
  scroll_into_view(*verticalScrollBar(), current_.row, page.row,
                   std::abs(current_.row - before.row) > page.row + 1);
  scroll_into_view(*horizontalScrollBar(), current_.column, page.column,
                   std::abs(current_.column - before.column) > page.column + 1);
  viewport()->update();
  emit current_changed();
}

void ValueGrid::select_all() {
  if (!shown_) return;
  anchor_ = last_cell();
  current_ = {};
  viewport()->update();
  emit current_changed();
}

void ValueGrid::copy() {
  if (!shown_) return;
  const Cell start = selection_start();
  const Cell end = selection_end();
  const std::int64_t count = (end.row - start.row + 1) * (end.column - start.column + 1);
  if (count > kMostCopiedValues) {
    emit message(tr("Nothing was copied: %1 values are too many for the clipboard. Select at most "
                    "%2, or export the tensor from the File menu.")
                     .arg(count_text(count), count_text(kMostCopiedValues)));
    return;
  }
  std::string text;
  for (std::int64_t row = start.row; row <= end.row; ++row) {
    for (std::int64_t column = start.column; column <= end.column; ++column) {
      text += shown_->copied_text(slice_.index_of({row, column}));
      if (count > 1) text += column < end.column ? '\t' : '\n';
    }
  }
  try {
    shown_->model->require_unchanged();
  } catch (const Error& error) {
    emit message(tr("Nothing was copied: %1").arg(qtext(error.what())));
    return;
  }
  QGuiApplication::clipboard()->setText(QString::fromStdString(text));
  emit message(tr("Copied %1.").arg(qtext(counted(count, "value"))));
}

void ValueGrid::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copy();
  if (event->matches(QKeySequence::SelectAll)) return select_all();
  const bool far = event->modifiers().testFlag(Qt::ControlModifier);
  const Cell last = last_cell();
  const Cell step = far ? last : Cell{1, 1};
  const std::int64_t page = whole_cells_in_view().row;
  const auto [row, column] = current_;
  const std::pair<Qt::Key, Cell> moves[] = {
      {Qt::Key_Up, {row - step.row, column}},
      {Qt::Key_Down, {row + step.row, column}},
      {Qt::Key_Left, {row, column - step.column}},
      {Qt::Key_Right, {row, column + step.column}},
      {Qt::Key_PageUp, {row - page, column}},
      {Qt::Key_PageDown, {row + page, column}},
      {Qt::Key_Home, {far ? 0 : row, 0}},
      {Qt::Key_End, {far ? last.row : row, last.column}},
  };
  for (const auto& [key, cell] : moves) {
    if (key == event->key())
      return set_current(cell, event->modifiers().testFlag(Qt::ShiftModifier));
  }
  event->ignore();
}

// The graph zooms on Shift+Up and Shift+Down, which extend the selection here.
bool ValueGrid::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() == Qt::Key_Up || key->key() == Qt::Key_Down) event->accept();
  }
  return QAbstractScrollArea::event(event);
}

void ValueGrid::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !shown_) return;
  const bool whole_column = event->pos().y() < cell_size_.height();
  const bool whole_row = event->pos().x() < header_width_;
  const bool extend = event->modifiers().testFlag(Qt::ShiftModifier);
  const Cell cell = cell_at(event->pos());
  dragging_cells_ = !whole_column && !whole_row;
  if (dragging_cells_) return set_current(cell, extend);
  current_ = {whole_column ? 0 : std::min(cell.row, last_cell().row),
              whole_row ? 0 : std::min(cell.column, last_cell().column)};
  if (!extend) anchor_ = current_;
  if (whole_column) anchor_.row = last_cell().row;
  if (whole_row) anchor_.column = last_cell().column;
  viewport()->update();
  emit current_changed();
}

void ValueGrid::mouseMoveEvent(QMouseEvent* event) {
  if (dragging_cells_ && event->buttons().testFlag(Qt::LeftButton)) {
    set_current(cell_at(event->pos()), true);
  }
}

}  // namespace litelens::ui
