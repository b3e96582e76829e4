#pragma once

#include <QAbstractScrollArea>

#include "ui/values/color_scale.h"
#include "ui/values/glyph_batch.h"
#include "ui/values/shown_values.h"
#include "ui/values/slice.h"

namespace litelens::ui {

// A slice as a spreadsheet. It reads only the cells in view and keeps nothing per row, which a
// QTableView's header would, so a billion values scroll like ten.
class ValueGrid : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit ValueGrid(QWidget* parent = nullptr);

  // Keeps the place and the selection while the rows and columns stay the same.
  void show_values(const ShownValues& values, const Slice& slice);
  void clear();

  // Nothing for no tint.
  void set_tint(std::optional<Interval> range);

  Cell current() const { return current_; }

  // Scrolls to the cell. `extend` keeps the selection's other corner.
  void set_current(Cell cell, bool extend = false);

  // In the viewport's coordinates.
  QRect cell_rect(Cell cell) const;
  Cell first_visible() const;

  void copy();
  void select_all();

  QSize minimumSizeHint() const override { return {120, 50}; }

 signals:
  void current_changed();

  // For the status bar.
  void message(const QString& text);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  Cell last_cell() const { return {slice_.rows() - 1, slice_.columns() - 1}; }
  Cell cell_at(QPoint point) const;
  Cell whole_cells_in_view() const;
  Cell selection_start() const;
  Cell selection_end() const;
  void update_scroll_bars();
  void paint_cells(QPainter& painter, Cell first, Cell last);
  void paint_headers(QPainter& painter, Cell first, Cell last);
  void paint_selection(QPainter& painter, Cell first, Cell last);
  QPointF text_end(const QRect& cell) const;

  std::optional<ShownValues> shown_;
  Slice slice_;
  std::optional<ColorScale> tint_;
  Cell current_;
  Cell anchor_;
  bool dragging_cells_ = false;

  GlyphBatch text_;
  GlyphBatch faint_text_;
  QSize cell_size_;
  int header_width_ = 0;
  int baseline_;
  std::int64_t rows_since_release_ = 0;
};

}  // namespace litelens::ui
