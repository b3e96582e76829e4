#pragma once

#include <QRectF>

#include "core/dataset/preview.h"

class QPainter;

namespace litelens::ui {

// Draws a prepared sample as large as fits, a curve with the pen. Returns where an image went; that
// is empty for anything else. It may be called on any thread.
QRectF paint_sample(QPainter& painter, const QRectF& area, const SamplePreview& preview);

}  // namespace litelens::ui
