#pragma once

#include <QColor>
#include <QPointF>

#include "core/compare/node_comparison.h"

class QPainter;

// How a node's change looks: a colour, and a sign for those who do not see the colour.
namespace litelens::ui {

inline constexpr int kChangeMarkSize = 16;

// Not for State::Same.
QColor change_color(NodePair::State state);

// +, −, ≠ or ≈ on a disc.
void paint_change_mark(QPainter& painter, QPointF centre, NodePair::State state);

}  // namespace litelens::ui
