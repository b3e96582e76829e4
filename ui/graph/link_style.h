#pragma once

#include <QColor>
#include <QPen>

#include "core/analysis/navigation/visible_graph.h"
#include "ui/graph/graph_style.h"

// How the kinds of links are told apart, in the graph and in its legend.
namespace litelens::ui {

inline QColor link_color(LinkKind kind, const GraphStyle& style) {
  return kind == LinkKind::Back ? QColor(style.dark ? 0xb9a0ff : 0x7447d1) : style.wire;
}

inline QPen with_link_dashes(QPen pen, LinkKind kind) {
  if (kind == LinkKind::Control) pen.setDashPattern({2, 3});
  if (kind == LinkKind::Back) pen.setDashPattern({8, 3});
  return pen;
}

}  // namespace litelens::ui
