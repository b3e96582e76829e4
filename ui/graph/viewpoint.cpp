#include "ui/graph/viewpoint.h"

#include <cmath>

namespace litelens::ui {
namespace {

QPointF viewpoint_base(const GraphView& view) { return {view.width() / 2.0, 0}; }

// The one of that name nearest to the old index; without any, the nearest to the old index.
template <typename NameOf>
int index_by_saved_name(int count, int old_index, std::string_view name, const NameOf& name_of) {
  if (old_index < 0 || count == 0) return kNone;
  int best = kNone;
  for (int index = 0; index < count; ++index) {
    if (name_of(index) != name) continue;
    if (best == kNone || std::abs(index - old_index) < std::abs(best - old_index)) best = index;
  }
  return best != kNone ? best : std::min(old_index, count - 1);
}

}  // namespace

Viewpoint viewpoint_on(const GraphView& view, int node) {
  const Scene& scene = *view.scene();
  Viewpoint viewpoint{.offset = view.camera().to_screen(scene.handle(node)) - viewpoint_base(view),
                      .zoom = view.camera().zoom()};
  const VisibleGraph::Node& shown = scene.node(node);
  if (shown.is_scope()) {
    viewpoint.scope = scene.scopes.scopes[shown.index].path;
    viewpoint.op = scene.scopes.scopes[shown.index].first_operator;
  } else {
    (shown.is_tensor() ? viewpoint.tensor : viewpoint.op) = shown.index;
  }
  return viewpoint;
}

Viewpoint current_viewpoint(const GraphView& view) {
  if (!view.scene() || view.is_home()) return {};
  const Scene& scene = *view.scene();
  const layout::Rect window = view.camera().window();
  int nearest = kNone;
  double least = std::numeric_limits<double>::infinity();
  for (int node = 0; node < scene.node_count(); ++node) {
    const NodeKind kind = scene.node(node).kind;
    if (kind == NodeKind::Entry || kind == NodeKind::Exit) continue;
    const layout::Point at = scene.handle(node);
    if (node == view.selected().node && window.contains(at)) return viewpoint_on(view, node);
    const double distance = std::abs(at.x - window.centre().x) + std::abs(at.y - window.centre().y);
    if (distance < least) {
      least = distance;
      nearest = node;
    }
  }
  return nearest == kNone ? Viewpoint{} : viewpoint_on(view, nearest);
}

int viewpoint_node(const Scene& scene, const Viewpoint& viewpoint) {
  if (viewpoint.tensor != kNone) return scene.node_of_tensor(viewpoint.tensor);
  if (viewpoint.op == kNone) return kNone;
  const int innermost = scene.visible.node_of_operator[viewpoint.op];
  for (int node = innermost; node != kNone; node = scene.node(node).parent) {
    const VisibleGraph::Node& shown = scene.node(node);
    if (shown.is_scope() && scene.scopes.scopes[shown.index].path == viewpoint.scope) return node;
  }
  return innermost;
}

void show_viewpoint(GraphView& view, const Viewpoint& viewpoint) {
  const int node = viewpoint_node(*view.scene(), viewpoint);
  if (node == kNone) return view.go_home();
  Camera camera = view.camera();
  camera.place(view.scene()->handle(node), viewpoint_base(view) + viewpoint.offset, viewpoint.zoom);
  view.set_camera(camera);
}

QVariantMap save_viewpoint(const Viewpoint& viewpoint, const Subgraph& graph) {
  std::string name;
  if (viewpoint.op != kNone) name = operator_label(graph, viewpoint.op);
  if (viewpoint.tensor != kNone) name = graph.tensors[viewpoint.tensor].name;
  return {{"scope", QByteArray::fromStdString(viewpoint.scope)},
          {"operator", viewpoint.op},
          {"tensor", viewpoint.tensor},
          {"name", QByteArray::fromStdString(name)},
          {"offset", viewpoint.offset},
          {"zoom", viewpoint.zoom}};
}

Viewpoint load_viewpoint(const QVariantMap& saved, const Subgraph& graph) {
  const std::string name = saved["name"].toByteArray().toStdString();
  return {.scope = saved["scope"].toByteArray().toStdString(),
          .op = index_by_saved_name(static_cast<int>(graph.operators.size()),
                                    saved.value("operator", kNone).toInt(), name,
                                    [&](int op) { return operator_label(graph, op); }),
          .tensor = index_by_saved_name(
              static_cast<int>(graph.tensors.size()), saved.value("tensor", kNone).toInt(), name,
              [&](int tensor) { return std::string_view(graph.tensors[tensor].name); }),
          .offset = saved["offset"].toPointF(),
          .zoom = saved.value("zoom", 1.0).toDouble()};
}

}  // namespace litelens::ui
