#include "ui/graph/hit_test.h"

#include <cmath>

#include "ui/graph/scene_painter.h"

namespace litelens::ui {
namespace {

constexpr double kPointerReach = 4;  // In screen pixels.

double distance_to_curve(layout::Point p, const layout::Curve& curve) {
  const int steps = curve.is_line() ? 1 : 24;
  double nearest = std::numeric_limits<double>::infinity();
  layout::Point a = curve.from;
  for (int step = 1; step <= steps; ++step) {
    const layout::Point b = curve.at(1.0 * step / steps);
    const double dx = b.x - a.x;
    const double dy = b.y - a.y;
    const double along = ((p.x - a.x) * dx + (p.y - a.y) * dy) / std::max(dx * dx + dy * dy, 1e-9);
    const double t = std::clamp(along, 0.0, 1.0);
    nearest = std::min(nearest, std::hypot(a.x + t * dx - p.x, a.y + t * dy - p.y));
    a = b;
  }
  return nearest;
}

void hit_inside_node(const Scene& scene, layout::Point point, Hit& hit) {
  const layout::Rect& box = scene.layout.boxes[hit.node];
  const NodeText text = node_text(scene, hit.node);
  const double row = (point.y - box.y - kHeaderHeight - kRowsPadding) / kRowHeight;
  if (row >= 0 && row < static_cast<double>(text.rows.size())) {
    hit.tensor = text.rows[static_cast<std::size_t>(row)].tensor;
    hit.subgraph = text.rows[static_cast<std::size_t>(row)].subgraph;
  }
  if (scene.node(hit.node).is_scope() && point.y <= box.y + kHeaderHeight) {
    const double left = title_left(scene, hit.node, text);
    hit.chevron = point.x >= left - kTextInset && point.x <= left + kChevronWidth;
  }
}

void hit_wires(const Scene& scene, layout::Point point, double reach, Hit& hit) {
  const layout::Rect at{point.x, point.y};
  scene.labels.each_in(at, [&](int label, const layout::Rect&) {
    hit.tensor = scene.visible.links[scene.layout.labels[label].net].tensor;
  });
  double nearest = reach;
  scene.wires.each_in(at.grown(reach), [&](int index, const layout::Rect&) {
    const layout::Wire& wire = scene.layout.wires[index];
    const double distance = distance_to_curve(point, wire.curve());
    if (distance > nearest) return;
    nearest = distance;
    const VisibleGraph::Link& link = scene.visible.links[wire.net];
    hit.tensor = link.tensor;
    hit.far_node = wire.loose_from ? link.source : wire.loose_to ? link.targets.back() : kNone;
  });
}

}  // namespace

Hit hit_test(const Scene& scene, const Marks& marks, layout::Point point, double zoom) {
  Hit hit;
  const bool detailed = zoom >= kLeastZoomForText;
  const layout::Rect at = layout::Rect{point.x, point.y}.grown(detailed ? 0 : 2 / zoom);
  scene.boxes.each_in(at, [&](int node, const layout::Rect& box) {
    const bool frame = scene.node(node).kind == NodeKind::OpenScope;
    if (frame) hit.frame = node;
    if (!frame || point.y <= box.y + kHeaderHeight) hit.node = node;
  });
  for (const Badge& badge : marks.badges) {
    const layout::Rect& box = scene.layout.boxes[badge.node];
    if (std::hypot(box.right() - point.x, box.y - point.y) * zoom <= badge_radius(zoom)) {
      return {.node = badge.node, .frame = hit.frame};
    }
  }
  if (hit.node == kNone) {
    if (zoom >= 0.1) hit_wires(scene, point, kPointerReach / zoom, hit);
  } else if (scene.node(hit.node).is_tensor()) {
    hit.tensor = scene.node(hit.node).index;
  } else if (detailed) {
    hit_inside_node(scene, point, hit);
  }
  return hit;
}

}  // namespace litelens::ui
