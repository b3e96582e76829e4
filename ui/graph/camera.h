#pragma once

#include <QPointF>
#include <QSizeF>

#include "core/layout/geometry.h"

namespace litelens::ui {

// Which part of a scene a view shows. In doubles, since a scene can be millions of pixels long.
class Camera {
 public:
  void set_scene_size(layout::Size size) { scene_ = size; }
  void set_view_size(QSizeF size) { view_ = size; }

  double zoom() const { return zoom_; }
  layout::Rect window() const;
  layout::Point to_scene(QPointF screen) const;
  QPointF to_screen(layout::Point point) const;

  // Puts `point` at `screen`.
  void place(layout::Point point, QPointF screen, double zoom);

  // Stops where the graph is about to leave the view.
  void pan(QPointF pixels);

  void zoom_at(QPointF screen, double zoom);
  void fit();

  // Centres the scene on each axis where all of it fits.
  void centre_if_small();

  // Moves as little as it takes to show no empty canvas where there could be graph.
  void fill_view();

  // Brings `rect` into view if it is not: by a short scroll when it is near, else to the middle.
  // Something else hides the view's first `covered_width` pixels.
  void reveal(const layout::Rect& rect, double covered_width = 0);

  bool operator==(const Camera& other) const {
    return origin_ == other.origin_ && zoom_ == other.zoom_;
  }

 private:
  double fitting_zoom() const;
  double allowed(double zoom) const;

  layout::Size scene_;
  QSizeF view_{1, 1};
  layout::Point origin_;
  double zoom_ = 1;
};

}  // namespace litelens::ui
