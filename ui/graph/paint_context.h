#pragma once

#include <QPainter>

#include "ui/graph/scene_painter.h"

// The inside of ScenePainter.
namespace litelens::ui {

// One call of paint().
struct PaintContext {
  QPainter& painter;
  const Scene& scene;
  const GraphStyle& style;
  const Marks& marks;
  const PaintRequest& request;

  // False if it belongs to another tile.
  bool is_ours(const layout::Rect& rect) const;
  std::vector<int> visible(const layout::RectIndex& index) const;

  // Relative to the window, since the scene can be millions of pixels long.
  QPointF local(layout::Point p) const { return {p.x - request.window.x, p.y - request.window.y}; }
  QRectF local(const layout::Rect& r) const {
    return {local(layout::Point{r.x, r.y}), QSizeF(r.width, r.height)};
  }

  // Qt strokes the whole of a shape, even where it is far off the screen.
  QRectF clipped(const QRectF& rect) const;

  QColor shade(const QColor& color, bool faded) const;
  QPen pen(const QColor& color, double width = 1) const;
  bool is_lit(int tensor) const;
  void write(double x, double baseline, const std::string& text, const QColor& color) const;
};

void paint_frame(const PaintContext& c, int node);
void paint_plain_box(const PaintContext& c, int node);
void paint_box(const PaintContext& c, int node, const NodeText& text);
void paint_highlight(const PaintContext& c, int node);
void paint_titles(const PaintContext& c, int node, const NodeText& text);
void paint_rows(const PaintContext& c, int node, const NodeText& text);

void paint_wires(const PaintContext& c);
void paint_labels(const PaintContext& c);

}  // namespace litelens::ui
