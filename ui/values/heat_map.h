#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/document/job.h"
#include "ui/values/heat_image.h"

namespace litelens::ui {

// Values as a picture with a legend, to zoom and pan. Pixels come from a background job for the
// part in view; until they arrive, the earlier ones are stretched.
class HeatMap : public QWidget {
  Q_OBJECT

 public:
  explicit HeatMap(JobList& jobs, QWidget* parent = nullptr);

  // Keeps the zoom while the picture's size stays the same.
  void show_values(const ShownValues& values, const CellMap& map);
  void clear();

  void reset_zoom();

  // Whether the picture is up to date with the view.
  bool is_complete() const;

  QRectF cell_rect(Cell cell) const;

  // What is in view, under the lines of `caption`, as PNG or SVG. Throws Error.
  void save_picture(const std::filesystem::path& path, const QString& caption) const;

  QSize minimumSizeHint() const override { return {120, 50}; }

 signals:
  // With a row-major index: by a click, and by a double click.
  void value_chosen(qint64 index);
  void value_opened(qint64 index);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  QRectF room() const;
  QSizeF cell_size() const;
  QPointF origin() const;
  std::optional<Cell> cell_at(QPointF point) const;
  HeatRegion wanted_region() const;
  void zoom(double factor, QPointF fixed);
  void pan(QPointF pixels);
  void view_changed();
  void render();
  QRectF picture_rect() const;
  void paint_picture(QPainter& painter) const;
  void paint_legend(QPainter& painter, const QRectF& picture) const;

  std::optional<ShownValues> shown_;
  CellMap map_;
  double zoom_ = 1;
  QPointF centre_{0.5, 0.5};  // The share of the picture's width and height at the room's centre.

  std::optional<HeatImage> whole_;  // Sets the colours, and lies behind a part during a pan.
  std::optional<HeatImage> part_;
  bool outdated_ = false;  // They show the values before these.
  QString failure_;
  Job job_;
  QTimer pause_;

  std::optional<QPoint> pointer_;
  std::optional<QPoint> pressed_at_;
  bool dragged_ = false;
};

}  // namespace litelens::ui
