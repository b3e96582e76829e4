#pragma once

#include <QMap>
#include <QString>

#include "ui/plots/plot_canvas.h"

namespace litelens::ui {

// Where a value lies on an axis of that scale, in the axis' own linear units.
double scaled_value(double value, PlotCanvas::Scale scale, double linear_below);

// About `wanted` round values within `range`: their labels by their scaled_value().
QMap<double, QString> axis_ticks(Interval range, int wanted, PlotCanvas::Scale scale,
                                 double linear_below);

// As a linear axis, with no tick between two whole numbers.
QMap<double, QString> whole_ticks(Interval range, int wanted);

}  // namespace litelens::ui
