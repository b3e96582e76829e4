#include "ui/plots/pictures.h"

#include <QBuffer>
#include <QPainter>
#include <QPointer>
#include <QSvgGenerator>
#include <algorithm>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

void paint_empty_text(QPainter& painter, const QWidget& widget, const QString& text) {
  painter.fillRect(widget.rect(), colors().surface);
  painter.setPen(colors().muted);
  const int margin = std::max(16, (widget.width() - 400) / 2);
  painter.drawText(widget.rect().adjusted(margin, 4, -margin, -4),
                   Qt::AlignCenter | Qt::TextWordWrap, text);
}

void paint_callout(QPainter& painter, const QWidget& widget, QPoint pointer, const QString& text) {
  const QFontMetrics metrics = widget.fontMetrics();
  QStringList lines = text.split('\n');
  for (QString& line : lines) {
    line = metrics.elidedText(line, Qt::ElideMiddle, std::min(widget.width() - 24, 380));
  }
  const QString shown = lines.join('\n');
  QRect box(QPoint(), metrics.size(0, shown) + QSize(16, 10));
  const bool fits_right = pointer.x() + 14 + box.width() < widget.width();
  box.moveTo(std::max(2, fits_right ? pointer.x() + 14 : pointer.x() - 14 - box.width()),
             std::max(2, std::min(pointer.y() + 10, widget.height() - box.height() - 2)));

  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(colors().border);
  painter.setBrush(colors().dark ? colors().raised : colors().surface);
  painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
  painter.setPen(colors().text);
  painter.drawText(box.adjusted(8, 5, 0, 0), Qt::AlignLeft | Qt::AlignTop, shown);
}

void write_picture(const std::filesystem::path& path, QSize size,
                   const std::function<void(QPaintDevice&)>& paint) {
  const std::string suffix = ascii_lower(path.extension().string());
  require(suffix == ".png" || suffix == ".svg",
          "{}: cannot tell the picture's format. End the name in .png or .svg.", path.string());
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (suffix == ".svg") {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle(qtext(path.stem().string()).toHtmlEscaped());
    svg.setDescription("LiteLens");
    paint(svg);
  } else {
    QImage image(size * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paint(image);
    require(image.save(&buffer, "PNG"), "{}: not enough memory for the picture.", path.string());
  }
  write_file(path, {buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
}

void ask_to_save_picture(QWidget* parent, const std::filesystem::path& suggestion,
                         const std::function<void(const std::filesystem::path&)>& save) {
  // A reload can delete the panel while the dialog is open.
  const QPointer<QWidget> alive = parent;
  const auto path = ask_save_path(parent, QObject::tr("Save Picture"), suggestion,
                                  QObject::tr("PNG picture (*.png);;SVG drawing (*.svg)"));
  if (!path || !alive) return;
  try {
    save(*path);
  } catch (const Error& error) {
    show_error(parent, QObject::tr("Picture Not Saved"), qlines(error.what()));
  }
}

}  // namespace litelens::ui
