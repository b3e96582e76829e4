#include "ui/graph/graph_view.h"

#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr double kZoomStep = 1.25;
constexpr double kHomeMargin = 16;
constexpr int kLegendMargin = 12;

// Full size, or as little less as shows the first few operators on a low screen.
double home_zoom(const Scene& scene, double top, double pixels) {
  constexpr int kOperatorsAtHome = 6;
  constexpr double kLeastReadable = 0.75;
  double bottom = top;
  for (int node = 0, seen = 0; node < scene.node_count() && seen < kOperatorsAtHome; ++node) {
    if (scene.node(node).kind != NodeKind::Operator) continue;
    bottom = std::max(bottom, scene.layout.boxes[node].bottom());
    ++seen;
  }
  if (bottom - top <= pixels) return 1;
  return std::max(std::floor(20 * pixels / (bottom - top)) / 20, kLeastReadable);
}

}  // namespace

GraphView::GraphView(QWidget* parent) : QWidget(parent), style_(GraphStyle::current()) {
  setObjectName("graph_view");
  setAccessibleName(tr("Graph"));
  setAccessibleDescription(tr("The arrow keys walk along the connections."));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(120, 80);
  connect(&Theme::instance(), &Theme::changed, this, &GraphView::restyle);
}

void GraphView::restyle() {
  style_ = GraphStyle::current();
  if (scene_) painter_.emplace(scene_, style_);
  update();
}

void GraphView::set_scene(ScenePtr scene) {
  scene_ = std::move(scene);
  painter_.emplace(scene_, style_);
  marks_ = {.colors = {std::vector<QRgb>(scene_->node_count(), style_.neutral.rgb())}};
  selected_ = hovered_ = {};
  camera_.set_scene_size(scene_->layout.size);
  emit scene_changed();
  update();
}

void GraphView::set_colors(NodeColors colors, Legend legend) {
  marks_.colors = std::move(colors);
  legend_ = std::move(legend);
  emit marks_changed();
  update();
}

void GraphView::set_badges(std::vector<Badge> badges) {
  marks_.badges = std::move(badges);
  emit marks_changed();
  update();
}

void GraphView::set_faded(std::vector<bool> nodes, std::vector<bool> links) {
  marks_.faded_nodes = std::move(nodes);
  marks_.faded_links = std::move(links);
  emit marks_changed();
  update();
}

void GraphView::set_selected(Highlight selected) {
  selected_ = selected;
  emit selected_changed();
  update();
}

void GraphView::set_camera(const Camera& camera) {
  if (camera == camera_) return;
  camera_ = camera;
  home_ = false;
  emit camera_changed();
  update();
}

void GraphView::go_home() {
  if (!scene_) return;
  Camera camera = camera_;
  const int first = scene_->first_node();
  const layout::Rect box = first == kNone ? layout::Rect{} : scene_->layout.boxes[first];
  if (scene_->horizontal()) {
    camera.place({box.x, box.centre().y}, {kHomeMargin, height() / 2.0}, 1);
  } else {
    camera.place({box.centre().x, box.y}, {width() / 2.0, kHomeMargin},
                 home_zoom(*scene_, box.y, height() - kHomeMargin));
  }
  camera.centre_if_small();
  set_camera(camera);
  home_ = true;
}

void GraphView::pan(QPointF pixels) {
  Camera camera = camera_;
  camera.pan(pixels);
  set_camera(camera);
}

void GraphView::zoom_at(QPointF screen, double zoom) {
  Camera camera = camera_;
  camera.zoom_at(screen, zoom);
  set_camera(camera);
}

void GraphView::set_zoom(double zoom) {
  QPointF pivot = QRectF(rect()).center();
  if (selected_.node != kNone && QRectF(rect()).contains(node_rect(selected_.node).center())) {
    pivot = node_rect(selected_.node).center();
  }
  Camera camera = camera_;
  camera.zoom_at(pivot, zoom);
  camera.fill_view();
  set_camera(camera);
}

void GraphView::zoom_by_steps(int steps) {
  // On a ladder that includes 100%.
  const double rung = std::round(std::log(camera_.zoom()) / std::log(kZoomStep));
  set_zoom(std::pow(kZoomStep, rung + steps));
}

void GraphView::fit() {
  Camera camera = camera_;
  camera.fit();
  set_camera(camera);
}

QRectF GraphView::node_rect(int node) const {
  const layout::Rect& box = scene_->layout.boxes[node];
  return {camera_.to_screen({box.x, box.y}), camera_.to_screen({box.right(), box.bottom()})};
}

QRect GraphView::legend_rect() const {
  QRect box({kLegendMargin, 0}, legend_size(legend_, style_));
  box.moveTop(height() - kLegendMargin - box.height());
  if (selected_.node != kNone && node_rect(selected_.node).intersects(box)) {
    const QRect above = box.translated(0, kLegendMargin - box.top());
    const QRect across = box.translated(width() - kLegendMargin - box.right() - 1, 0);
    return node_rect(selected_.node).intersects(above) ? across : above;
  }
  return box;
}

Hit GraphView::hit_at(QPointF screen) const {
  return scene_ ? hit_test(*scene_, marks_, camera_.to_scene(screen), camera_.zoom()) : Hit{};
}

bool GraphView::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const Hit hit = hit_at(help->pos());
    const QString text = describe_ && !hit.empty() ? describe_(hit) : QString();
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plain_tooltip(text), this,
                       QRect(help->pos() - QPoint(8, 8), QSize(16, 16)));
    return true;
  }
  if (event->type() == QEvent::NativeGesture) {
    const auto* gesture = static_cast<QNativeGestureEvent*>(event);
    if (gesture->gestureType() == Qt::ZoomNativeGesture) {
      zoom_at(gesture->position(), camera_.zoom() * (1 + gesture->value()));
      return true;
    }
  }
  return QWidget::event(event);
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), style_.canvas);
  if (!scene_) return;
  painter_->paint(painter, marks_, {camera_.window(), camera_.zoom(), selected_, hovered_});
  if (!legend_.empty()) {
    painter.translate(legend_rect().topLeft());
    paint_legend(painter, legend_, style_);
  }
  emit painted();
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
  // Keeps the middle of the edge that the flow starts from.
  const bool sideways = scene_ && scene_->horizontal();
  const layout::Rect before = camera_.window();
  camera_.set_view_size(size());
  if (home_) {
    go_home();
  } else if (sideways) {
    camera_.place({before.x, before.centre().y}, {0, height() / 2.0}, camera_.zoom());
  } else {
    camera_.place({before.centre().x, before.y}, {width() / 2.0, 0}, camera_.zoom());
  }
  emit camera_changed();
}

void GraphView::hover(const Hit& hit) {
  const Highlight hovered{hit.tensor == kNone ? hit.node : kNone, hit.tensor};
  setCursor(hit.empty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
  if (std::exchange(hovered_, hovered) != hovered) update();
}

void GraphView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::BackButton) emit back_requested();
  if (event->button() == Qt::ForwardButton) emit forward_requested();
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) return;
  grip_ = event->position();
  dragging_ = false;
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
  if (!grip_) {
    hover(hit_at(event->position()));
    return;
  }
  const QPointF moved = *grip_ - event->position();
  if (!dragging_ && moved.manhattanLength() < 4) return;
  if (!std::exchange(dragging_, true)) setCursor(Qt::ClosedHandCursor);
  grip_ = event->position();
  pan(moved);
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
  if (!std::exchange(grip_, std::nullopt)) return;
  const Hit hit = hit_at(event->position());
  hover(hit);
  if (dragging_ || event->button() != Qt::LeftButton || !scene_) return;
  click_acted_ = hit.chevron || hit.subgraph != kNone || hit.far_node != kNone;
  emit clicked(hit);
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
  const Hit hit = hit_at(event->position());
  if (event->button() != Qt::LeftButton || hit.empty()) {
    mousePressEvent(event);
  } else if (!click_acted_) {
    emit double_clicked(hit);
  }
}

void GraphView::leaveEvent(QEvent* /*event*/) { hover({}); }

void GraphView::wheelEvent(QWheelEvent* event) {
  const bool shift = event->modifiers().testFlag(Qt::ShiftModifier);
  if (!shift && event->modifiers().testFlag(Qt::ControlModifier) != wheel_zooms_) {
    zoom_at(event->position(),
            camera_.zoom() * std::pow(kZoomStep, event->angleDelta().y() / 120.0));
  } else {
    QPointF pixels = event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta();
    // A plain wheel follows the flow.
    const bool sideways = scene_ && scene_->horizontal() && event->pixelDelta().isNull();
    if (shift != sideways && pixels.x() == 0) pixels = pixels.transposed();
    pan(-pixels);
  }
  if (!grip_) hover(hit_at(event->position()));
}

void GraphView::keyPressEvent(QKeyEvent* event) {
  if (!scene_) return QWidget::keyPressEvent(event);
  const bool shift = event->modifiers().testFlag(Qt::ShiftModifier);
  const auto key = static_cast<Qt::Key>(event->key());
  const QPointF page = scene_->horizontal() ? QPointF(width(), 0) : QPointF(0, height());
  switch (key) {
    case Qt::Key_Up:
    case Qt::Key_Down:
      if (shift) return zoom_by_steps(key == Qt::Key_Up ? 1 : -1);
      [[fallthrough]];
    case Qt::Key_Left:
    case Qt::Key_Right:
      if (event->modifiers().testFlag(Qt::ControlModifier)) {
        return pan(60 * QPointF((key == Qt::Key_Right) - (key == Qt::Key_Left),
                                (key == Qt::Key_Down) - (key == Qt::Key_Up)));
      }
      return emit walked(key);
    case Qt::Key_Home:
    case Qt::Key_End:
      return emit walked(key);
    case Qt::Key_PageUp:
      return pan(-0.85 * page);
    case Qt::Key_PageDown:
      return pan(0.85 * page);
    case Qt::Key_Backspace:
      return shift ? set_zoom(1) : emit back_requested();
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return emit activated();
    case Qt::Key_Escape:
      return emit escaped();
    default:
      QWidget::keyPressEvent(event);
  }
}

void GraphView::contextMenuEvent(QContextMenuEvent* event) {
  if (!scene_) return;
  if (event->reason() == QContextMenuEvent::Mouse) {
    emit menu_requested(hit_at(event->pos()), event->globalPos());
    return;
  }
  const int node = selected_.node;
  emit menu_requested(
      {.node = node,
       .tensor = selected_.tensor,
       .frame = node == kNone ? kNone : scene_->node(node).parent},
      mapToGlobal(node == kNone ? rect().center() : node_rect(node).center().toPoint()));
}

}  // namespace litelens::ui
