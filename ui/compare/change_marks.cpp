#include "ui/compare/change_marks.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/graph/graph_style.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// Round the origin. Drawn, since not every font has all four.
QPainterPath change_sign(NodePair::State state) {
  QPainterPath sign;
  const auto line = [&sign](QPointF from, QPointF to) {
    sign.moveTo(from);
    sign.lineTo(to);
  };
  if (state == NodePair::State::Added || state == NodePair::State::Removed) {
    line({-4, 0}, {4, 0});
    if (state == NodePair::State::Added) line({0, -4}, {0, 4});
    return sign;
  }
  for (const double y : {-1.8, 1.8}) {
    if (state == NodePair::State::Changed) {
      line({-4, y}, {4, y});
    } else {
      sign.moveTo(-4, y + 0.6);
      sign.cubicTo(-1.5, y - 3, 1.5, y + 3, 4, y - 0.6);
    }
  }
  if (state == NodePair::State::Changed) line({-2, 4.4}, {2, -4.4});
  return sign;
}

}  // namespace

QColor change_color(NodePair::State state) {
  switch (state) {
    case NodePair::State::Added:
      return {0x1f, 0x84, 0x47};
    case NodePair::State::Removed:
      return {0xcc, 0x33, 0x40};
    case NodePair::State::Changed:
      return {0xf2, 0xb0, 0x36};
    default:
      return colors().dark ? QColor(0x44, 0x62, 0x94) : QColor(0xb9, 0xcf, 0xf0);
  }
}

void paint_change_mark(QPainter& painter, QPointF centre, NodePair::State state) {
  const QColor fill = change_color(state);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(centre);
  painter.setPen(QPen(colors().canvas, 1));
  painter.setBrush(fill);
  painter.drawEllipse(QPointF(), kChangeMarkSize / 2.0, kChangeMarkSize / 2.0);
  painter.strokePath(change_sign(state), QPen(text_color_on(fill.rgb()), 1.4));
  painter.restore();
}

}  // namespace litelens::ui
