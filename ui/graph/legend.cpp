#include "ui/graph/legend.h"
#include "ui/graph/link_style.h"

#include <QFontMetrics>
#include <QPainter>

namespace litelens::ui {
namespace {

constexpr auto kRampStops = std::to_array<QRgb>({0xfdf2c8, 0xfcc968, 0xf48c42, 0xd8452f, 0x941545});
constexpr int kLegendInset = 10;
constexpr int kLegendLine = 17;
constexpr int kRampWidth = 190;
constexpr int kSwatchIndent = 17;
constexpr int kLinkIndent = 36;

QFont legend_font(const GraphStyle& style) {
  QFont font = style.row_font;
  font.setPixelSize(11);
  return font;
}

}  // namespace

QRgb ramp_color(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (kRampStops.size() - 1);
  const auto stop = std::min(static_cast<std::size_t>(place), kRampStops.size() - 2);
  return blend(kRampStops[stop], kRampStops[stop + 1], place - static_cast<double>(stop));
}

QSize legend_size(const Legend& legend, const GraphStyle& style) {
  const QFontMetrics metrics(legend_font(style));
  int width = std::max(QFontMetrics(style.title_font).horizontalAdvance(legend.title),
                       legend.ticks.empty() ? 0 : kRampWidth);
  for (const auto& [color, text] : legend.swatches) {
    width = std::max(width, kSwatchIndent + metrics.horizontalAdvance(text));
  }
  for (const auto& [kind, text] : legend.links) {
    width = std::max(width, kLinkIndent + metrics.horizontalAdvance(text));
  }
  for (const QString& note : legend.notes) width = std::max(width, metrics.horizontalAdvance(note));
  const auto lines = 1 + (legend.ticks.empty() ? 0 : 2) + std::ssize(legend.swatches) +
                     std::ssize(legend.links) + legend.notes.size();
  return {width + 2 * kLegendInset, static_cast<int>(lines) * kLegendLine + 2 * kLegendInset - 4};
}

void paint_legend(QPainter& painter, const Legend& legend, const GraphStyle& style) {
  const QSize size = legend_size(legend, style);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QColor(blend(style.body.rgb(), style.outline.rgb(), 0.45)));
  painter.setBrush(style.body);
  painter.drawRoundedRect(QRectF(QPointF(0.5, 0.5), size - QSize(1, 1)), 6, 6);

  QRect line(kLegendInset, kLegendInset - 2, size.width() - 2 * kLegendInset, kLegendLine);
  const auto write = [&](const QString& text, const QColor& color, int indent = 0) {
    painter.setPen(color);
    painter.drawText(line.left() + indent, line.top() + 12, text);
  };
  const auto next_line = [&] { line.translate(0, kLegendLine); };
  painter.setFont(style.title_font);
  write(legend.title, style.text);
  next_line();

  painter.setFont(legend_font(style));
  if (!legend.ticks.empty()) {
    QLinearGradient ramp(line.topLeft(), line.topRight());
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
      ramp.setColorAt(share, ramp_color(share));
    painter.setPen(Qt::NoPen);
    painter.setBrush(ramp);
    painter.drawRoundedRect(line.adjusted(0, 4, 0, -2), 2, 2);
    next_line();
    for (int i = 0; i < legend.ticks.size(); ++i) {
      const int spare = line.width() - painter.fontMetrics().horizontalAdvance(legend.ticks[i]);
      write(legend.ticks[i], style.muted, spare * i / 2);
    }
    next_line();
  }
  for (const auto& [color, text] : legend.swatches) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(QRect(line.left(), line.top() + 2, 11, 11), 2, 2);
    write(text, style.text, kSwatchIndent);
    next_line();
  }
  for (const auto& [kind, text] : legend.links) {
    painter.setPen(
        with_link_dashes(QPen(link_color(kind, style), 1, Qt::SolidLine, Qt::FlatCap), kind));
    const double middle = line.top() + 8.5;
    painter.drawLine(QLineF(line.left(), middle, line.left() + kLinkIndent - 6, middle));
    write(text, style.text, kLinkIndent);
    next_line();
  }
  for (const QString& note : legend.notes) {
    write(note, style.muted);
    next_line();
  }
}

}  // namespace litelens::ui
