#include "ui/graph/paint_context.h"

namespace litelens::ui {

bool PaintContext::is_ours(const layout::Rect& rect) const {
  if (!request.each_item_once) return true;
  const layout::Rect& tile = request.window;
  return rect.x >= tile.x && rect.x < tile.right() && rect.y >= tile.y && rect.y < tile.bottom();
}

std::vector<int> PaintContext::visible(const layout::RectIndex& index) const {
  std::vector<int> items;
  index.each_in(request.window.grown(4), [&](int item, const layout::Rect& rect) {
    if (is_ours(rect)) items.push_back(item);
  });
  return items;
}

QRectF PaintContext::clipped(const QRectF& rect) const {
  if (request.each_item_once) return rect;
  const QRectF reach = local(request.window.grown(40));
  return {QPointF(std::max(rect.left(), reach.left()), std::max(rect.top(), reach.top())),
          QPointF(std::min(rect.right(), reach.right()), std::min(rect.bottom(), reach.bottom()))};
}

QColor PaintContext::shade(const QColor& color, bool faded) const {
  return faded ? QColor(blend(color.rgb(), style.canvas.rgb(), 0.8)) : color;
}

// Zoomed out, a line grows paler instead of thinner: it stays visible, and on Qt's fast path.
QPen PaintContext::pen(const QColor& color, double width) const {
  QPen pen(color, width, Qt::SolidLine, Qt::FlatCap);
  if (request.zoom < 1) {
    pen.setCosmetic(true);
    if (width == 1) pen.setColor(blend(style.canvas.rgb(), color.rgb(), 0.5 + request.zoom / 2));
  }
  return pen;
}

bool PaintContext::is_lit(int tensor) const {
  return tensor != kNone && (tensor == request.selected.tensor || tensor == request.hovered.tensor);
}

void PaintContext::write(double x, double baseline, const std::string& text,
                         const QColor& color) const {
  if (text.empty()) return;
  if (painter.pen().color() != color || painter.pen().style() == Qt::NoPen) painter.setPen(color);
  painter.drawText(QPointF(x, baseline), QString::fromStdString(text));
}

}  // namespace litelens::ui
