#pragma once

#include <QImage>
#include <QWidget>

#include "ui/graph/graph_view.h"

namespace litelens::ui {

// The whole graph beside the view, in place of scroll bars, with marks for badges, matches and the
// selection. Its two axes are scaled apart, since a long graph would be a hairline.
class OverviewStrip : public QWidget {
  Q_OBJECT
 public:
  explicit OverviewStrip(GraphView& view, QWidget* parent = nullptr);

  void set_matches(std::vector<int> nodes);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void redraw();
  void draw_picture();
  QRectF map_area() const;
  QPointF to_strip(layout::Point point) const;
  QRectF thumb() const;
  void paint_ticks(QPainter& painter, const std::vector<int>& nodes, const QColor& color,
                   bool far_edge) const;

  GraphView& view_;
  QImage picture_;    // All that does not move with the camera.
  QImage miniature_;  // The part of it that a search leaves as it is.
  std::vector<int> matches_;
  QPointF grip_;  // From the middle of the thumb.
};

}  // namespace litelens::ui
