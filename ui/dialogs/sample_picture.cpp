#include "ui/dialogs/sample_picture.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

namespace litelens::ui {
namespace {

QRectF paint_sample_image(QPainter& painter, const QRectF& area, const SamplePreview& preview) {
  QImage image(preview.rgb.data(), preview.width, preview.height, 3 * preview.width,
               QImage::Format_RGB888);
  QRectF target({}, QSizeF(image.size()).scaled(area.size(), Qt::KeepAspectRatio));
  target.moveCenter(area.center());
  const QSizeF pixels = target.size() * painter.device()->devicePixelRatioF();
  if (image.width() > 2 * pixels.width()) {
    image = image.scaled(pixels.toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  }
  painter.setRenderHint(QPainter::SmoothPixmapTransform, image.width() * 2 > target.width());
  painter.drawImage(target, image);
  return target;
}

void paint_sample_curve(QPainter& painter, const QRectF& area, std::vector<float> values) {
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty()) return;
  const double low = std::ranges::min(values);
  const double span = std::ranges::max(values) - low;
  const double step = area.width() / std::max(1.0, static_cast<double>(values.size()) - 1);
  QPolygonF points;
  for (const float value : values) {
    const double height = span > 0 ? (value - low) / span : 0.5;
    points << QPointF(area.left() + step * static_cast<double>(points.size()),
                      area.bottom() - height * area.height());
  }
  if (points.size() == 1) points << QPointF(area.right(), points[0].y());
  painter.drawPolyline(points);
}

}  // namespace

QRectF paint_sample(QPainter& painter, const QRectF& area, const SamplePreview& preview) {
  if (!preview.rgb.empty()) return paint_sample_image(painter, area, preview);
  const double margin = area.height() / 6;
  paint_sample_curve(painter, area.adjusted(0, margin, 0, -margin), preview.curve);
  return {};
}

}  // namespace litelens::ui
