#include "ui/graph/walking.h"

#include <cmath>

namespace litelens::ui {
namespace {

double place_across(const Scene& scene, int node) {
  const layout::Point centre = scene.layout.boxes[node].centre();
  return scene.horizontal() ? centre.y : centre.x;
}

double place_along(const Scene& scene, int node) {
  const layout::Rect& box = scene.layout.boxes[node];
  return scene.horizontal() ? box.x : box.y;
}

bool is_crossing(const Scene& scene, int node) {
  return scene.node(node).kind == NodeKind::Entry || scene.node(node).kind == NodeKind::Exit;
}

std::vector<int> linked_nodes(const Scene& scene, int node, bool forward) {
  std::vector<int> nodes;
  for (const VisibleGraph::Link& link : scene.visible.links) {
    if (forward && link.source == node) {
      nodes.insert(nodes.end(), link.targets.begin(), link.targets.end());
    } else if (!forward && std::ranges::find(link.targets, node) != link.targets.end()) {
      nodes.push_back(link.source);
    }
  }
  std::erase_if(nodes, [&](int other) { return other == node || is_crossing(scene, other); });
  return nodes;
}

// The first or last node directly inside `frame`, or of the top level.
int end_node(const Scene& scene, int frame, bool last) {
  int best = kNone;
  for (int node = 0; node < scene.node_count(); ++node) {
    if (scene.node(node).parent != frame || is_crossing(scene, node)) continue;
    const double ahead = best == kNone ? 0 : place_along(scene, node) - place_along(scene, best);
    if (best == kNone || (last ? ahead > 0 : ahead < 0)) best = node;
  }
  return best;
}

bool is_along_flow(const Scene& scene, Qt::Key key) {
  return scene.horizontal() == (key == Qt::Key_Left || key == Qt::Key_Right);
}

bool is_onward(Qt::Key key) { return key == Qt::Key_Down || key == Qt::Key_Right; }

}  // namespace

int Walker::step(const Scene& scene, int node, Qt::Key key) {
  if (key == Qt::Key_End) return end_node(scene, kNone, true);
  if (key == Qt::Key_Home || node == kNone) return scene.first_node();
  return is_along_flow(scene, key) ? step_along(scene, node, is_onward(key))
                                   : step_across(scene, node, is_onward(key));
}

int Walker::step_from_tensor(const Scene& scene, int tensor, Qt::Key key) {
  const int start = scene.node_of_tensor(tensor);
  if (start == kNone || key == Qt::Key_Home || key == Qt::Key_End) return step(scene, kNone, key);
  std::vector<int> users;
  for (const int op : scene.graph().tensors[tensor].consumers) {
    users.push_back(scene.visible.node_of_operator[op]);
  }
  const bool forward = is_along_flow(scene, key) && is_onward(key) && !users.empty();
  return forward ? choose(scene, start, std::move(users)) : start;
}

int Walker::choose(const Scene& scene, int from, std::vector<int> nodes) {
  if (nodes.empty()) return kNone;
  std::ranges::sort(nodes, {}, [&](int node) {
    return std::tuple(place_across(scene, node), place_along(scene, node), node);
  });
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  choices_ = std::move(nodes);
  return std::ranges::min(choices_, {}, [&](int node) {
    return std::pair(std::abs(place_along(scene, node) - place_along(scene, from)),
                     std::abs(place_across(scene, node) - place_across(scene, from)));
  });
}

int Walker::step_along(const Scene& scene, int node, bool forward) {
  if (forward && scene.node(node).kind == NodeKind::OpenScope) return end_node(scene, node, false);
  for (int at = node; at != kNone; at = scene.node(at).parent) {
    if (!forward && at != node) return at;
    const int next = choose(scene, at, linked_nodes(scene, at, forward));
    if (next != kNone) return next;
  }
  return kNone;
}

int Walker::step_across(const Scene& scene, int node, bool onward) const {
  const auto here = std::ranges::find(choices_, node);
  if (here != choices_.end()) {
    if (onward && here + 1 != choices_.end()) return *(here + 1);
    if (!onward && here != choices_.begin()) return *(here - 1);
  }
  layout::Rect band = scene.layout.boxes[node];
  if (scene.horizontal()) {
    band = {band.x, 0, band.width, scene.layout.size.height};
  } else {
    band = {0, band.y, scene.layout.size.width, band.height};
  }
  int nearest = kNone;
  double least = std::numeric_limits<double>::infinity();
  scene.boxes.each_in(band, [&](int other, const layout::Rect&) {
    const double apart =
        (place_across(scene, other) - place_across(scene, node)) * (onward ? 1 : -1);
    if (scene.node(other).parent != scene.node(node).parent || is_crossing(scene, other)) return;
    if (apart > 0 && apart < least) {
      least = apart;
      nearest = other;
    }
  });
  return nearest;
}

}  // namespace litelens::ui
