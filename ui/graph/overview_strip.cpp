#include "ui/graph/overview_strip.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QPainter>

#include "ui/graph/miniature.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr double kStripInset = 9;
constexpr double kMostStripScale = 0.16;
constexpr double kLeastThumb = 10;

}  // namespace

OverviewStrip::OverviewStrip(GraphView& view, QWidget* parent) : QWidget(parent), view_(view) {
  setObjectName("graph_overview");
  setAccessibleName(tr("Graph overview"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&view, &GraphView::marks_changed, this, &OverviewStrip::redraw);
  connect(&view, &GraphView::scene_changed, this, [this] {
    matches_.clear();
    redraw();
  });
  connect(&view, &GraphView::camera_changed, this, qOverload<>(&QWidget::update));
  connect(&view, &GraphView::selected_changed, this, qOverload<>(&QWidget::update));
}

void OverviewStrip::set_matches(std::vector<int> nodes) {
  matches_ = std::move(nodes);
  picture_ = {};
  update();
}

void OverviewStrip::redraw() {
  picture_ = miniature_ = {};
  update();
}

QRectF OverviewStrip::map_area() const {
  const layout::Size scene = view_.scene()->layout.size;
  const auto fitted = [](double room, double length) {
    return std::max(1.0, std::round(std::min(room - 2 * kStripInset, length * kMostStripScale)));
  };
  const QSizeF size(fitted(width(), scene.width), fitted(height(), scene.height));
  return {
      QPointF(std::floor((width() - size.width()) / 2), std::floor((height() - size.height()) / 2)),
      size};
}

QPointF OverviewStrip::to_strip(layout::Point point) const {
  const layout::Size scene = view_.scene()->layout.size;
  const QRectF area = map_area();
  return area.topLeft() + QPointF(point.x * area.width() / std::max(scene.width, 1.0),
                                  point.y * area.height() / std::max(scene.height, 1.0));
}

QRectF OverviewStrip::thumb() const {
  const layout::Rect window = view_.camera().window();
  const QRectF exact(to_strip({window.x, window.y}), to_strip({window.right(), window.bottom()}));
  QRectF thumb(QPointF(), exact.size().expandedTo({kLeastThumb, kLeastThumb}));
  thumb.moveCenter(exact.center());
  return thumb;
}

// One for each pixel along the strip, however many nodes there are.
void OverviewStrip::paint_ticks(QPainter& painter, const std::vector<int>& nodes,
                                const QColor& color, bool far_edge) const {
  const Scene& scene = *view_.scene();
  const bool sideways = scene.horizontal();
  const QRectF area = map_area();
  const double start = sideways ? area.left() : area.top();
  const double scale = sideways ? area.width() / std::max(scene.layout.size.width, 1.0)
                                : area.height() / std::max(scene.layout.size.height, 1.0);
  std::vector<bool> painted(std::max(width(), height()) + 1);
  for (const int node : nodes) {
    const layout::Point centre = scene.layout.boxes[node].centre();
    const int at = qRound(start + (sideways ? centre.x : centre.y) * scale);
    if (at < 0 || at >= std::ssize(painted) || painted[at]) continue;
    painted[at] = true;
    if (sideways) {
      painter.fillRect(at - 1, far_edge ? height() - 7 : 2, 3, 6, color);
    } else {
      painter.fillRect(far_edge ? width() - 7 : 2, at - 1, 6, 3, color);
    }
  }
}

void OverviewStrip::draw_picture() {
  const Scene& scene = *view_.scene();
  const GraphStyle& style = view_.graph_style();
  const double ratio = devicePixelRatioF();
  picture_ = QImage(size() * ratio, QImage::Format_RGB32);
  picture_.setDevicePixelRatio(ratio);
  picture_.fill(style.canvas);
  QPainter painter(&picture_);
  painter.fillRect(scene.horizontal() ? QRect(0, 0, width(), 1) : QRect(0, 0, 1, height()),
                   colors().grid);
  // Twice as fine, then smoothed, or boxes and gaps of about a pixel would shimmer.
  const QRectF area = map_area();
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  if (const QSize pixels = (area.size() * 2 * ratio).toSize(); miniature_.size() != pixels) {
    miniature_ = miniature(scene, view_.marks(), style,
                           {0, 0, scene.layout.size.width, scene.layout.size.height}, pixels);
  }
  painter.drawImage(area, miniature_);
  paint_ticks(painter, matches_, style.accent, false);
  for (const Severity severity : {Severity::Warning, Severity::Error}) {
    std::vector<int> nodes;
    for (const Badge& badge : view_.marks().badges) {
      if (badge.severity == severity) nodes.push_back(badge.node);
    }
    paint_ticks(painter, nodes, severity == Severity::Error ? style.error : style.warning, true);
  }
}

void OverviewStrip::paintEvent(QPaintEvent* /*event*/) {
  const GraphStyle& style = view_.graph_style();
  QPainter painter(this);
  if (!view_.scene()) return painter.fillRect(rect(), style.canvas);
  if (picture_.size() != size() * devicePixelRatioF()) draw_picture();
  painter.drawImage(0, 0, picture_);

  painter.setRenderHint(QPainter::Antialiasing);
  QColor wash = style.accent;
  wash.setAlpha(style.dark ? 40 : 26);
  painter.setPen(QColor(blend(style.canvas.rgb(), style.accent.rgb(), 0.75)));
  painter.setBrush(wash);
  const layout::Rect window = view_.camera().window();
  const layout::Size all = view_.scene()->layout.size;
  if (!window.contains({0, 0}) || !window.contains({all.width, all.height})) {
    const QRect shown = (thumb() & QRectF(rect()).adjusted(3, 3, -3, -3)).toRect();
    painter.drawRoundedRect(QRectF(shown).translated(0.5, 0.5), 3, 3);
  }
  if (view_.selected().node != kNone) {
    painter.setPen(style.canvas);
    painter.setBrush(style.accent);
    painter.drawEllipse(to_strip(view_.scene()->layout.boxes[view_.selected().node].centre()), 3.5,
                        3.5);
  }
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
  if (!view_.scene() || event->button() != Qt::LeftButton) return;
  const bool on_thumb = thumb().contains(event->position());
  grip_ = on_thumb ? event->position() - thumb().center() : QPointF();
  if (!on_thumb) mouseMoveEvent(event);
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
  if (!view_.scene() || !event->buttons().testFlag(Qt::LeftButton)) return;
  const layout::Size scene = view_.scene()->layout.size;
  const QRectF area = map_area();
  const QPointF at = event->position() - grip_ - area.topLeft();
  layout::Point target{std::clamp(at.x() / area.width(), 0.0, 1.0) * scene.width,
                       std::clamp(at.y() / area.height(), 0.0, 1.0) * scene.height};
  Camera camera = view_.camera();
  if (scene.width <= camera.window().width) target.x = scene.width / 2;
  if (scene.height <= camera.window().height) target.y = scene.height / 2;
  camera.place(target, QRectF(view_.rect()).center(), camera.zoom());
  camera.fill_view();
  view_.set_camera(camera);
}

void OverviewStrip::wheelEvent(QWheelEvent* event) {
  const QPointF middle = QRectF(view_.rect()).center();
  QWheelEvent passed(middle, view_.mapToGlobal(middle), event->pixelDelta(), event->angleDelta(),
                     event->buttons(), event->modifiers(), event->phase(), event->inverted());
  QCoreApplication::sendEvent(&view_, &passed);
}

}  // namespace litelens::ui
