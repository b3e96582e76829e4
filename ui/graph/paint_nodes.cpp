#include <QPainterPath>

#include "ui/graph/paint_context.h"

namespace litelens::ui {
namespace {

// The top or bottom end of a rounded box.
QPainterPath rounded_end(const QRectF& rect, bool top) {
  const double outer = top ? rect.top() : rect.bottom();
  const double inner = top ? rect.bottom() : rect.top();
  const double bend = top ? outer + kCornerRadius : outer - kCornerRadius;
  QPainterPath path(QPointF(rect.left(), inner));
  path.lineTo(rect.left(), bend);
  path.quadTo(rect.left(), outer, rect.left() + kCornerRadius, outer);
  path.lineTo(rect.right() - kCornerRadius, outer);
  path.quadTo(rect.right(), outer, rect.right(), bend);
  path.lineTo(rect.right(), inner);
  path.closeSubpath();
  return path;
}

QRgb footer_fill(const PaintContext& c, int node) {
  return c.marks.colors.by_category() ? c.style.category_color(Category::Activation).rgb()
                                      : c.marks.colors.fills[node];
}

}  // namespace

void paint_frame(const PaintContext& c, int node) {
  int depth = 0;
  for (int outer = c.scene.node(node).parent; outer != kNone; outer = c.scene.node(outer).parent) {
    ++depth;
  }
  const bool faded = c.marks.is_faded(node);
  const QRectF box = c.local(c.scene.layout.boxes[node]);
  c.painter.setPen(c.pen(c.shade(blend(c.style.scope.rgb(), c.style.outline.rgb(), 0.6), faded)));
  c.painter.setBrush(
      QColor(blend(c.style.canvas.rgb(), c.style.scope.rgb(), depth % 2 ? 0.1 : 0.35)));
  c.painter.drawRoundedRect(c.clipped(box), kCornerRadius, kCornerRadius);
  const QRectF title(box.topLeft(), QSizeF(box.width(), kHeaderHeight));
  if (c.clipped(title).isValid()) {
    c.painter.setBrush(c.shade(c.style.scope, faded));
    c.painter.drawPath(rounded_end(c.clipped(title), true));
  }
}

void paint_plain_box(const PaintContext& c, int node) {
  const bool faded = c.marks.is_faded(node);
  const QRectF box = c.local(c.scene.layout.boxes[node]);
  c.painter.fillRect(box, c.shade(c.marks.colors.fills[node], faded));
  if (c.scene.node(node).kind == NodeKind::Operator) return;
  c.painter.setPen(c.pen(c.shade(c.style.outline, faded)));
  c.painter.setBrush(Qt::NoBrush);
  c.painter.drawRect(box);
}

void paint_box(const PaintContext& c, int node, const NodeText& text) {
  const bool faded = c.marks.is_faded(node);
  const QRectF box = c.local(c.scene.layout.boxes[node]);
  const QColor fill = c.shade(c.marks.colors.fills[node], faded);
  const bool plain = text.rows.empty() && text.footer.empty();
  // A dark header needs no line round it, and looks cleaner without a pale one.
  const bool pale = text_color_on(c.marks.colors.fills[node]) != Qt::white ||
                    c.scene.node(node).kind != NodeKind::Operator;
  const QColor edge = pale ? c.shade(c.style.outline, faded) : fill;
  c.painter.setPen(c.pen(edge));
  c.painter.setBrush(plain ? fill : c.shade(c.style.body, faded));
  c.painter.drawRoundedRect(box, kCornerRadius, kCornerRadius);
  if (plain) return;
  c.painter.setBrush(fill);
  const double header = text.rows.empty() ? box.height() - kHeaderHeight : kHeaderHeight;
  c.painter.drawPath(rounded_end({box.topLeft(), QSizeF(box.width(), header)}, true));
  if (text.footer.empty()) return;
  const QColor footer = c.shade(footer_fill(c, node), faded);
  if (!pale) c.painter.setPen(c.pen(footer));
  c.painter.setBrush(footer);
  c.painter.drawPath(
      rounded_end({box.left(), box.bottom() - kHeaderHeight, box.width(), kHeaderHeight}, false));
}

void paint_highlight(const PaintContext& c, int node) {
  const auto names = [&](const Highlight& highlight) {
    return highlight.node == node || (highlight.tensor != kNone && c.scene.node(node).is_tensor() &&
                                      c.scene.node(node).index == highlight.tensor);
  };
  const bool selected = names(c.request.selected);
  if (!selected && !names(c.request.hovered)) return;
  QPen ring(c.style.accent, selected ? 2.5 : 1.25);
  ring.setCosmetic(c.request.zoom < 1);
  c.painter.setPen(ring);
  c.painter.setBrush(Qt::NoBrush);
  const double apart = 2.75 / std::min(1.0, c.request.zoom);
  c.painter.drawRoundedRect(c.clipped(c.local(c.scene.layout.boxes[node].grown(apart))),
                            kCornerRadius + apart, kCornerRadius + apart);
}

void paint_titles(const PaintContext& c, int node, const NodeText& text) {
  const NodeKind kind = c.scene.node(node).kind;
  const bool faded = c.marks.is_faded(node);
  const QRectF box = c.local(c.scene.layout.boxes[node]);
  const auto ink = [&](QRgb fill) {
    return faded ? QColor(blend(c.style.canvas.rgb(), c.style.text.rgb(), 0.4))
                 : text_color_on(fill);
  };
  const QColor color =
      ink(kind == NodeKind::OpenScope ? c.style.scope.rgb() : c.marks.colors.fills[node]);
  const bool plain = text.rows.empty() && text.footer.empty() && kind != NodeKind::OpenScope;
  const double chevron = c.scene.node(node).is_scope() ? kChevronWidth : 0;
  const double x = title_left(c.scene, node, text) - c.request.window.x;
  const double middle = plain ? box.center().y() : box.top() + kHeaderHeight / 2;
  if (chevron > 0) {
    const QPointF closed[] = {{x + 2, middle - 3}, {x + 5.5, middle + 0.5}, {x + 2, middle + 4}};
    const QPointF open[] = {{x, middle - 1}, {x + 3.5, middle + 2.5}, {x + 7, middle - 1}};
    c.painter.setPen(QPen(color, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    c.painter.drawPolyline(kind == NodeKind::OpenScope ? open : closed, 3);
  }
  c.write(x + chevron, middle + 5, text.title, color);
  c.write(box.left() + kTextInset, box.bottom() - kHeaderHeight / 2 + 5, text.footer,
          ink(footer_fill(c, node)));
}

void paint_rows(const PaintContext& c, int node, const NodeText& text) {
  const bool faded = c.marks.is_faded(node);
  const QRectF box = c.local(c.scene.layout.boxes[node]);
  if (!text.number.empty()) {
    const QRgb fill = c.marks.colors.fills[node];
    const bool plain = text.rows.empty() && text.footer.empty();
    c.write(box.right() - kTextInset + 1 - c.scene.request.row_ruler.width(text.number),
            (plain ? box.center().y() : box.top() + kHeaderHeight / 2) + 5, text.number,
            faded ? c.shade(c.style.muted, true)
                  : QColor(blend(fill, text_color_on(fill).rgb(), 0.85)));
  }
  double top = box.top() + kHeaderHeight + kRowsPadding;
  for (const NodeRow& row : text.rows) {
    const bool lit = c.is_lit(row.tensor);
    if (lit) {
      c.painter.fillRect(QRectF(box.left() + 1, top + 1, box.width() - 1, kRowHeight),
                         QColor(blend(c.style.body.rgb(), c.style.accent.rgb(), 0.22)));
    }
    double x = box.left() + kTextInset;
    c.write(x, top + 11, row.name, c.shade(c.style.muted, faded));
    if (!row.name.empty()) x += c.scene.request.row_ruler.width(row.name) + kRowSpacing;
    c.write(x, top + 11, row.value,
            c.shade(row.subgraph != kNone ? c.style.accent : c.style.text, faded));
    top += kRowHeight;
  }
}

}  // namespace litelens::ui
