#include <QPainterPath>
#include <array>

#include "ui/graph/link_style.h"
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
                  double width, LinkKind kind) {
  if (wires.empty()) return;
  c.painter.setPen(with_link_dashes(c.pen(color, width), kind));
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
  struct Batch {
    LinkKind kind = LinkKind::Tensor;
    std::vector<int> plain;
    std::vector<int> faded;
    std::vector<int> lit;
  };
  std::array<Batch, 3> batches{{{LinkKind::Tensor}, {LinkKind::Control}, {LinkKind::Back}}};
  for (const int index : wires_in_sight(c)) {
    const int net = c.scene.layout.wires[index].net;
    const VisibleGraph::Link& link = c.scene.visible.links[net];
    Batch& batch = batches[static_cast<std::size_t>(link_kind(c.scene.graph(), link))];
    const bool on = c.is_lit(link.tensor);
    (on ? batch.lit : c.marks.is_link_faded(net) ? batch.faded : batch.plain).push_back(index);
  }
  for (const Batch& batch : batches) {
    const QColor color = link_color(batch.kind, c.style);
    stroke_wires(c, batch.faded, c.shade(color, true), 1, batch.kind);
    stroke_wires(c, batch.plain, color, 1, batch.kind);
  }
  for (const Batch& batch : batches) stroke_wires(c, batch.lit, c.style.accent, 2, batch.kind);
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
