#pragma once

#include <QColor>
#include <QPalette>

namespace litelens::ui {

// The colour of the n-th series, for a light or a dark palette.
QColor series_color(int n, const QPalette& palette);

bool has_dark_base(const QPalette& palette);

// From `from` at 0 to `to` at 1.
QColor blend_colors(const QColor& from, const QColor& to, double share);

// The text colour thinned with the background: 0.65 for captions, 0.1 for grid lines.
QColor ink_color(const QPalette& palette, double strength);

}  // namespace litelens::ui
