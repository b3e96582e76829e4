#include <QPainterPath>

#include "ui/graph/paint_context.h"

namespace litelens::ui {
namespace {

// Where thousands of wires only pass through the window, a few hundred look the same.
std::vector<int> wires_in_sight(const PaintContext& c) {
  constexpr std::size_t kMostPassing = 300;
  std::vector<int> wires = c.visible(c.scene.wires);
  if (c.request.for_export) return wires;
  const auto passing = std::ranges::partition(wires, [&](int index) {
    const layout::Curve curve = c.scene.layout.wires[index].curve();
    return curve.is_line() || c.request.window.contains(curve.to);
  });
  const std::size_t stride = 1 + passing.size() / kMostPassing;
  wires.erase(std::remove_if(passing.begin(), passing.end(),
                             [&](int index) { return index % stride != 0; }),
              wires.end());
  return wires;
}

void stroke_wires(const PaintContext& c, const std::vector<int>& wires, const QColor& color,
                  double width) {
  if (wires.empty()) return;
  c.painter.setPen(c.pen(color, width));
  c.painter.setBrush(Qt::NoBrush);
  for (const int index : wires) {
    const layout::Curve curve = c.scene.layout.wires[index].curve();
    if (curve.is_line()) {
      const QRectF line = c.clipped(c.local(curve.bounds()));
      c.painter.drawLine(line.topLeft(), line.bottomRight());
    } else {
      QPainterPath path(c.local(curve.from));
      path.cubicTo(c.local(curve.leave), c.local(curve.arrive), c.local(curve.to));
      c.painter.drawPath(path);
    }
  }
  c.painter.setBrush(c.painter.pen().color());
  c.painter.setPen(Qt::NoPen);
  const QPointF ahead = c.scene.horizontal() ? QPointF(1, 0) : QPointF(0, 1);
  const QPointF aside = ahead.transposed() * (2.5 + width / 2);
  for (const int index : wires) {
    const layout::Wire& wire = c.scene.layout.wires[index];
    const QPointF end = c.local(wire.to);
    if (wire.target != layout::kNoBox) {
      const QPointF corners[] = {end - aside - ahead / 2, end + aside - ahead / 2,
                                 end + ahead * layout::kArrowLength};
      c.painter.drawConvexPolygon(corners, 3);
    }
    if (wire.loose_from) c.painter.drawEllipse(c.local(wire.from), 3, 3);
    if (wire.loose_to) c.painter.drawEllipse(end, 3, 3);
  }
}

}  // namespace

void paint_wires(const PaintContext& c) {
  std::vector<int> plain;
  std::vector<int> faded;
  std::vector<int> lit;
  for (const int index : wires_in_sight(c)) {
    const int link = c.scene.layout.wires[index].net;
    const bool on = c.is_lit(c.scene.visible.links[link].tensor);
    (on ? lit : c.marks.is_link_faded(link) ? faded : plain).push_back(index);
  }
  stroke_wires(c, faded, c.shade(c.style.wire, true), 1);
  stroke_wires(c, plain, c.style.wire, 1);
  stroke_wires(c, lit, c.style.accent, 2);
}

void paint_labels(const PaintContext& c) {
  for (const int index : c.visible(c.scene.labels)) {
    const auto& [rect, link] = c.scene.layout.labels[index];
    const int tensor = c.scene.visible.links[link].tensor;
    const QRectF at = c.local(rect);
    c.write(
        at.left() + 1, at.top() + 11, wire_label(c.scene.tensor(tensor)),
        c.is_lit(tensor) ? c.style.accent : c.shade(c.style.muted, c.marks.is_link_faded(link)));
  }
}

}  // namespace litelens::ui
