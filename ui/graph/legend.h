#pragma once

#include <QString>
#include <QStringList>
#include <vector>

#include "core/analysis/navigation/visible_graph.h"
#include "ui/graph/graph_style.h"

class QPainter;

namespace litelens::ui {

struct Legend {
  QString title;
  QStringList ticks;  // Under a colour ramp: its start, middle and end. Empty for no ramp.
  std::vector<std::pair<QColor, QString>> swatches;
  QStringList notes;
  std::vector<std::pair<LinkKind, QString>> links;

  bool empty() const { return title.isEmpty(); }
};

// From cool at 0 to hot at 1.
QRgb ramp_color(double share);

QSize legend_size(const Legend& legend, const GraphStyle& style);

// With its top left corner at the painter's origin.
void paint_legend(QPainter& painter, const Legend& legend, const GraphStyle& style);

}  // namespace litelens::ui
