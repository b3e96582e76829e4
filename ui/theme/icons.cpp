#include "ui/theme/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmap>
#include <QPixmapCache>
#include <QSvgRenderer>
#include <optional>
#include <utility>

#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// Renders on demand, so that an icon is sharp at any scale and follows the theme.
class SvgIconEngine : public QIconEngine {
 public:
  // `tint`: nothing keeps the file's colours; an invalid colour stands for the theme's text.
  SvgIconEngine(QString file, std::optional<QColor> tint) : file_(std::move(file)), tint_(tint) {}

  QIconEngine* clone() const override { return new SvgIconEngine(file_, tint_); }

  QList<QSize> availableSizes(QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    return {{32, 32}, {128, 128}};
  }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(rect,
                        pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    QColor color = tint_ && tint_->isValid() ? *tint_ : colors().text;
    if (mode == QIcon::Disabled) color.setAlphaF(0.35F);
    const QString key =
        QString("%1 %2 %3 %4").arg(file_).arg(size.width()).arg(size.height()).arg(color.rgba());
    QPixmap picture;
    if (size.isEmpty() || QPixmapCache::find(key, &picture)) return picture;
    picture = QPixmap(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    QSvgRenderer renderer(file_);
    renderer.setAspectRatioMode(Qt::KeepAspectRatio);
    renderer.render(&painter);
    if (tint_) {
      painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
      painter.fillRect(picture.rect(), color);
    }
    painter.end();
    QPixmapCache::insert(key, picture);
    return picture;
  }

 private:
  QString file_;
  std::optional<QColor> tint_;
};

}  // namespace

QIcon icon(const QString& name, const QColor& color) {
  return QIcon(new SvgIconEngine(":/icons/" + name + ".svg", color));
}

QIcon application_icon() { return QIcon(new SvgIconEngine(":/litelens.svg", std::nullopt)); }

}  // namespace litelens::ui
