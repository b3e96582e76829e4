#pragma once

#include <QColor>

namespace litelens::ui {

// The theme's colour for the n-th series.
QColor series_color(int n);

// From `from` at 0 to `to` at 1.
QColor blend_colors(const QColor& from, const QColor& to, double share);

}  // namespace litelens::ui
