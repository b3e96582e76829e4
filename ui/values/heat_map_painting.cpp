#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/plots/brief_text.h"
#include "ui/plots/pictures.h"
#include "ui/theme/theme.h"
#include "ui/values/heat_map.h"

namespace litelens::ui {
namespace {

// Only the pixels in view are handed to the painter, whose coordinates cannot reach far.
void paint_heat_image(QPainter& painter, const HeatImage& image, const QRectF& first_cell,
                      const QRectF& view) {
  const double width = first_cell.width() * static_cast<double>(image.region.step.column);
  const double height = first_cell.height() * static_cast<double>(image.region.step.row);
  const QRectF wanted((view.left() - first_cell.left()) / width,
                      (view.top() - first_cell.top()) / height, view.width() / width,
                      view.height() / height);
  const QRect source = wanted.intersected(image.pixels.rect()).toAlignedRect();
  if (source.isEmpty()) return;
  const QRectF target(first_cell.left() + source.left() * width,
                      first_cell.top() + source.top() * height, source.width() * width,
                      source.height() * height);
  const QRectF visible = target.intersected(view);
  painter.fillRect(visible, colors().surface);
  painter.drawImage(target, image.pixels, source);
}

}  // namespace

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!whole_) {
    const bool slow = job_.is_running() && !job_.title().isEmpty();
    paint_empty_text(painter, *this, slow ? job_.title() + "…" : failure_);
    return;
  }
  paint_picture(painter);
  const auto cell = pointer_ && !dragged_ ? cell_at(*pointer_ + QPointF(0.5, 0.5)) : std::nullopt;
  if (!cell) return;
  const QRectF outline = cell_rect(*cell).intersected(room());
  if (std::min(outline.width(), outline.height()) >= 4) {
    painter.setPen(colors().text);
    painter.drawRect(outline);
  }
  const std::int64_t index = map_.index_of(*cell);
  QStringList lines;
  for (int channel = 0; channel < (map_.is_color ? 3 : 1); ++channel) {
    lines << '[' + coordinates_text(shown_->values.shape(), index + channel) + "]  " +
                 QString::fromStdString(shown_->brief_text(index + channel));
  }
  paint_callout(painter, *this, *pointer_, lines.join('\n'));
}

QRectF HeatMap::picture_rect() const {
  return cell_rect({})
      .united(cell_rect({map_.down.size() - 1, map_.across.size() - 1}))
      .intersected(room());
}

void HeatMap::paint_picture(QPainter& painter) const {
  painter.fillRect(rect(), colors().surface);
  const QRectF picture = picture_rect();
  painter.save();
  painter.setClipRect(picture);
  for (const auto* image : {&whole_, &part_}) {
    if (*image) paint_heat_image(painter, **image, cell_rect((*image)->region.start), picture);
  }
  painter.restore();
  if (!map_.is_color) paint_legend(painter, picture);
}

void HeatMap::paint_legend(QPainter& painter, const QRectF& picture) const {
  const double length = std::round(std::min(room().height(), 220.0));
  const QRectF bar(std::round(picture.right()) + 14, std::round(room().center().y() - length / 2),
                   9, length);
  ColorScale scale(ColorScale::Use::Map);
  const auto [low, high] = whole_->range;
  scale.set_range({low, high});
  for (int y = 0; y < length; ++y) {
    const double share = y / std::max(1.0, length - 1);
    painter.fillRect(QRectF(bar.left(), bar.top() + y, bar.width(), length - y),
                     QColor(scale.color(high * (1 - share) + low * share)));
  }
  QFont small = font();
  small.setPixelSize(std::max(10, qRound(fontInfo().pixelSize() * 0.86)));
  painter.setFont(small);
  painter.setPen(colors().muted);
  const QRectF labels(bar.right() + 5, bar.top(), 200, length);
  painter.drawText(labels, Qt::AlignTop, brief_number(high));
  painter.drawText(labels, Qt::AlignBottom, brief_number(low));
  const double zero = high / (high - low) * length;
  if (zero > 20 && zero < length - 20) {
    painter.drawText(labels.translated(0, zero - length / 2), Qt::AlignVCenter, "0");
  }
}

void HeatMap::save_picture(const std::filesystem::path& path, const QString& caption) const {
  require(whole_.has_value(), "{}: the picture is not drawn yet. Save it once it is shown.",
          path.string());
  constexpr int kMargin = 8;
  constexpr int kRoomForCaption = 420;
  const QRect picture = picture_rect().toAlignedRect();
  const int beside = width() - qRound(room().width());  // Both margins and the legend.
  const QStringList lines = caption.split('\n');
  const int line_height = fontMetrics().lineSpacing();
  const int top = kMargin + static_cast<int>(lines.size()) * line_height;
  const QSize page(std::max(picture.width() + beside, kRoomForCaption), top + height());
  write_picture(path, page, [&](QPaintDevice& device) {
    QPainter painter(&device);
    painter.fillRect(QRect({}, page), colors().surface);
    QFont sized_in_pixels = font();
    sized_in_pixels.setPixelSize(fontInfo().pixelSize());
    painter.setFont(sized_in_pixels);
    for (int line = 0; line < lines.size(); ++line) {
      painter.setPen(line == 0 ? colors().text : colors().muted);
      painter.drawText(
          kMargin, kMargin + line * line_height + fontMetrics().ascent(),
          fontMetrics().elidedText(lines[line], Qt::ElideMiddle, page.width() - 2 * kMargin));
    }
    painter.translate(kMargin - picture.left(), top);
    paint_picture(painter);
  });
}

}  // namespace litelens::ui
