#include "ui/graph/scene_painter.h"

#include <QtMath>
#include <unordered_set>

#include "ui/graph/miniature.h"
#include "ui/graph/paint_context.h"

namespace litelens::ui {
namespace {

constexpr double kLeastZoomForShapes = 0.11;
constexpr std::size_t kMostBoxesWithText = 450;
constexpr std::size_t kMostBoxesAsShapes = 1200;
constexpr std::size_t kMostCachedTexts = 4096;

void paint_miniature(const PaintContext& c) {
  const layout::Rect& window = c.request.window;
  const layout::Rect all =
      layout::Rect{0, 0, c.scene.layout.size.width, c.scene.layout.size.height}.grown(
          1 / c.request.zoom);
  const double left = std::max(window.x, all.x);
  const double top = std::max(window.y, all.y);
  const double scale = c.request.zoom * c.painter.device()->devicePixelRatioF();
  const QSize pixels(qCeil((std::min(window.right(), all.right()) - left) * scale),
                     qCeil((std::min(window.bottom(), all.bottom()) - top) * scale));
  if (pixels.isEmpty()) return;
  const layout::Rect part{left, top, pixels.width() / scale, pixels.height() / scale};
  QImage image = miniature(c.scene, c.marks, c.style, part, pixels);
  image.setDevicePixelRatio(c.painter.device()->devicePixelRatioF());
  c.painter.drawImage((c.local(part).topLeft() * c.request.zoom).toPoint(), image);

  int node = c.request.selected.node;
  if (node == kNone && c.request.selected.tensor != kNone) {
    node = c.scene.node_of_tensor(c.request.selected.tensor);
  }
  if (node == kNone || !c.scene.layout.boxes[node].touches(window)) return;
  c.painter.setPen(QPen(c.style.accent, 2));
  c.painter.setBrush(Qt::NoBrush);
  const QRectF box = c.local(c.scene.layout.boxes[node]);
  c.painter.drawRoundedRect(
      QRectF(box.topLeft() * c.request.zoom, box.size() * c.request.zoom).adjusted(-3, -3, 3, 3), 3,
      3);
}

// In screen units. Badges that would hide one another are drawn once, and errors come first.
void paint_badges(const PaintContext& c) {
  const double radius = badge_radius(c.request.zoom);
  const layout::Rect reach = c.request.window.grown(radius / c.request.zoom);
  std::unordered_set<std::int64_t> cells;
  for (const Badge& badge : c.marks.badges) {
    const layout::Rect& box = c.scene.layout.boxes[badge.node];
    const layout::Point corner{box.right(), box.y};
    if (!reach.contains(corner) || !c.is_ours({corner.x, corner.y})) continue;
    const auto cell = [&](double v) { return static_cast<std::int64_t>(v * c.request.zoom / 8); };
    if (!cells.insert(cell(corner.x) << 32 | cell(corner.y)).second) continue;
    const QPointF at = c.local(corner) * c.request.zoom;
    const QColor fill = badge.severity == Severity::Error ? c.style.error : c.style.warning;
    c.painter.setPen(QPen(c.style.canvas, 1));
    c.painter.setBrush(fill);
    c.painter.drawEllipse(at, radius, radius);
    if (radius < 5.5) continue;
    c.painter.setPen(QPen(text_color_on(fill.rgb()), radius / 4, Qt::SolidLine, Qt::RoundCap));
    c.painter.drawLine(at - QPointF(0, radius * 0.45), at + QPointF(0, radius * 0.05));
    c.painter.drawLine(at + QPointF(0, radius * 0.45), at + QPointF(0, radius * 0.46));
  }
}

}  // namespace

double badge_radius(double zoom) { return std::clamp(7 * zoom, 4.5, 14.0); }

ScenePainter::ScenePainter(ScenePtr scene, GraphStyle style)
    : scene_(std::move(scene)), style_(std::move(style)) {}

void ScenePainter::paint(QPainter& painter, const Marks& marks, const PaintRequest& request) {
  if (texts_.size() > kMostCachedTexts) texts_.clear();
  const PaintContext c{painter, *scene_, style_, marks, request};
  painter.setRenderHint(QPainter::Antialiasing);
  const bool tiny = request.zoom < kLeastZoomForShapes;
  const std::vector<int> nodes = tiny ? std::vector<int>() : c.visible(scene_->boxes);
  if (tiny || (!request.for_export && nodes.size() > kMostBoxesAsShapes)) {
    paint_miniature(c);
  } else {
    paint_shapes(c, nodes);
  }
  paint_badges(c);
}

void ScenePainter::paint_shapes(const PaintContext& c, const std::vector<int>& nodes) {
  const bool with_text = c.request.zoom >= kLeastZoomForText &&
                         (c.request.for_export || nodes.size() <= kMostBoxesWithText);
  const auto is_frame = [&](int node) { return scene_->node(node).kind == NodeKind::OpenScope; };
  c.painter.save();
  c.painter.scale(c.request.zoom, c.request.zoom);
  c.painter.translate(0.5, 0.5);  // One-pixel lines then cover whole pixels.
  for (const int node : nodes) {
    if (is_frame(node)) paint_frame(c, node);
  }
  paint_wires(c);
  for (const int node : nodes) {
    if (!is_frame(node)) with_text ? paint_box(c, node, text_of(node)) : paint_plain_box(c, node);
    paint_highlight(c, node);
  }
  if (with_text) {
    c.painter.translate(-0.5, -0.5);
    c.painter.setFont(style_.title_font);
    for (const int node : nodes) paint_titles(c, node, text_of(node));
    c.painter.setFont(style_.row_font);
    for (const int node : nodes) paint_rows(c, node, text_of(node));
    paint_labels(c);
  }
  c.painter.restore();
}

const NodeText& ScenePainter::text_of(int node) {
  const auto [entry, added] = texts_.try_emplace(node);
  if (added) entry->second = node_text(*scene_, node);
  return entry->second;
}

}  // namespace litelens::ui
