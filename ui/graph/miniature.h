#pragma once

#include <QImage>

#include "ui/graph/marks.h"
#include "ui/graph/scene.h"

namespace litelens::ui {

// `window` of the scene in plain pixels on a clear ground, for when boxes are specks. The two axes
// may be scaled differently. It costs a few nanoseconds an item, where QPainter takes microseconds.
QImage miniature(const Scene& scene, const Marks& marks, const GraphStyle& style,
                 const layout::Rect& window, QSize pixels);

}  // namespace litelens::ui
