#include <QPainter>
#include <algorithm>

#include "ui/theme/theme.h"
#include "ui/values/value_grid.h"

namespace litelens::ui {

QPointF ValueGrid::text_end(const QRect& cell) const {
  return {cell.right() - 6.0, static_cast<double>(cell.top() + baseline_)};
}

void ValueGrid::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), colors().surface);
  if (!shown_) return;
  const Cell first = first_visible();
  const Cell corner = cell_at(viewport()->rect().bottomRight());
  const Cell last{std::min(corner.row, last_cell().row),
                  std::min(corner.column, last_cell().column)};
  paint_cells(painter, first, last);
  paint_selection(painter, first, last);
  paint_headers(painter, first, last);

  // Each row in view maps in its own pages, which would add up to the whole tensor.
  constexpr std::int64_t kRowsBetweenReleases = 500;
  rows_since_release_ += last.row - first.row + 1;
  if (rows_since_release_ > kRowsBetweenReleases) {
    rows_since_release_ = 0;
    shown_->release_pages();
  }
}

void ValueGrid::paint_cells(QPainter& painter, Cell first, Cell last) {
  const bool strings = shown_->values.type() == Type::String;
  const auto room = static_cast<std::size_t>((cell_size_.width() - 7) / text_.advance());
  painter.setPen(colors().text);
  for (std::int64_t row = first.row; row <= last.row; ++row) {
    for (std::int64_t column = first.column; column <= last.column; ++column) {
      const std::int64_t index = slice_.index_of({row, column});
      const QRect cell = cell_rect({row, column});
      std::string text = shown_->brief_text(index);
      if (strings) {
        const QRect inside = cell.adjusted(6, 0, -4, 0);
        painter.drawText(
            inside, Qt::AlignVCenter | Qt::TextSingleLine,
            fontMetrics().elidedText(QString::fromStdString(text), Qt::ElideRight, inside.width()));
        continue;
      }
      const double value = shown_->at(index);
      if (tint_ && value != 0) painter.fillRect(cell, QColor(tint_->color(value)));
      if (text.size() > room) text.replace(room - 3, std::string::npos, "...");
      (value == 0 ? faint_text_ : text_).add(text, text_end(cell));
    }
  }
  const QPoint end = cell_rect(last).bottomRight();
  for (int y = end.y(); y > cell_size_.height(); y -= cell_size_.height()) {
    painter.fillRect(0, y, end.x() + 1, 1, colors().grid);
  }
  for (int x = end.x(); x > header_width_; x -= cell_size_.width()) {
    painter.fillRect(x, 0, 1, end.y() + 1, colors().grid);
  }
  text_.draw(painter);
  painter.setPen(colors().muted);
  faint_text_.draw(painter);
}

void ValueGrid::paint_selection(QPainter& painter, Cell first, Cell last) {
  const auto near_view = [&](Cell cell) {
    return cell_rect({std::clamp(cell.row, first.row - 1, last.row + 1),
                      std::clamp(cell.column, first.column - 1, last.column + 1)});
  };
  const QRectF block = near_view(selection_start()).united(near_view(selection_end()));
  const QColor edge = hasFocus() ? colors().accent : colors().muted;
  if (current_ != anchor_) {
    QColor veil = colors().accent;
    veil.setAlpha(44);
    painter.fillRect(block, veil);
  }
  painter.setPen(QPen(edge, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter.drawRect(block.adjusted(1, 1, -1, -1));
}

void ValueGrid::paint_headers(QPainter& painter, Cell first, Cell last) {
  const int line = cell_size_.height();
  const QRect view = viewport()->rect();
  painter.fillRect(0, 0, view.width(), line, colors().canvas);
  painter.fillRect(0, 0, header_width_, view.height(), colors().canvas);
  const auto add_header = [&](std::int64_t number, const QRect& place, bool selected) {
    if (selected) painter.fillRect(place, colors().selection);
    (selected ? text_ : faint_text_).add(std::to_string(number), text_end(place));
  };
  const Cell start = selection_start();
  const Cell end = selection_end();
  for (std::int64_t row = first.row; row <= last.row; ++row) {
    add_header(row, {0, cell_rect({row, 0}).top(), header_width_, line},
               row >= start.row && row <= end.row);
  }
  for (auto column = first.column; column <= last.column && slice_.column_axis() != kNone;
       ++column) {
    add_header(column, {QPoint(cell_rect({0, column}).left(), 0), cell_size_},
               column >= start.column && column <= end.column);
  }
  painter.fillRect(0, line - 1, view.width(), 1, colors().border);
  painter.fillRect(header_width_ - 1, 0, 1, view.height(), colors().border);
  painter.setPen(colors().text);
  text_.draw(painter);
  painter.setPen(colors().muted);
  faint_text_.draw(painter);
}

}  // namespace litelens::ui
