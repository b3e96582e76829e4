#include "ui/graph/scene.h"

#include <algorithm>
#include <cmath>

#include "ui/graph/node_text.h"

namespace litelens::ui {
namespace {

constexpr double kCrossingDot = 8;
constexpr double kRoomPerPort = 8;
constexpr double kLeastNodeWidth = 44;

layout::Size node_size(const Scene& scene, int node) {
  const NodeKind kind = scene.node(node).kind;
  if (kind == NodeKind::Entry || kind == NodeKind::Exit) return {kCrossingDot, kCrossingDot};
  const NodeText text = node_text(scene, node);
  const TextRuler& titles = scene.request.title_ruler;
  const TextRuler& rows = scene.request.row_ruler;
  const double number = text.number.empty() ? 0 : kTextInset + rows.width(text.number);
  double width = std::max(titles.width(text.title) + number, titles.width(text.footer));
  if (scene.node(node).is_scope()) width += kChevronWidth;
  for (const NodeRow& row : text.rows) {
    width = std::max(width, rows.width(row.name) + kRowSpacing + rows.width(row.value));
  }
  // An even width puts the middle, and so the wires, on a whole pixel.
  return {std::max(kLeastNodeWidth, 2 * std::ceil(width / 2 + kTextInset)), text.height()};
}

layout::Direction direction_of(const Scene& scene) {
  return scene.horizontal() ? layout::Direction::Right : layout::Direction::Down;
}

// Between a node and its frame, even a back edge goes with the flow.
bool turns_back(const Scene& scene, const VisibleGraph::Link& link) {
  const auto is_exit = [&](int node) { return scene.node(node).kind == NodeKind::Exit; };
  return link_kind(scene.graph(), link) == LinkKind::Back &&
         scene.node(link.source).kind != NodeKind::Entry &&
         std::ranges::none_of(link.targets, is_exit);
}

layout::Diagram diagram_of(const Scene& scene, const Progress& progress) {
  layout::Diagram diagram;
  diagram.direction = direction_of(scene);
  std::vector<int> entering(scene.node_count());
  std::vector<int> leaving(scene.node_count());
  diagram.nets.reserve(scene.visible.links.size());
  for (const VisibleGraph::Link& link : scene.visible.links) {
    const LinkKind kind = link_kind(scene.graph(), link);
    const double width = kind == LinkKind::Control
                             ? 0
                             : scene.request.row_ruler.width(wire_label(scene.tensor(link.tensor)));
    diagram.nets.push_back(
        {link.source, link.targets, {std::ceil(width), kLabelHeight}, turns_back(scene, link)});
    ++leaving[link.source];
    for (const int target : link.targets) ++entering[target];
  }
  diagram.boxes.reserve(entering.size());
  for (int node = 0; node < scene.node_count(); ++node) {
    progress.check();
    layout::Size size = node_size(scene, node);
    const int ports = std::min(std::max(entering[node], leaving[node]), 64);
    double& across = scene.horizontal() ? size.height : size.width;
    if (ports > 1) across = std::max(across, kRoomPerPort * ports + 12);
    diagram.boxes.push_back({size, scene.node(node).parent});
  }
  return diagram;
}

}  // namespace

Scene::Scene(SceneRequest wanted, const Progress& progress)
    : request(std::move(wanted)), worked_out(*request.model, request.subgraph) {
  if (request.open_scopes) scopes = find_scopes(graph());
  visible = visible_graph(graph(), scopes, request.open_scopes.value_or(OpenScopes{}));
  layout = layout::arrange(diagram_of(*this, progress), progress);
  first_node_ = find_first_node();
  const layout::Direction flow = direction_of(*this);
  boxes = {layout.boxes.size(), flow, [this](int i) { return layout.boxes[i]; }};
  labels = {layout.labels.size(), flow, [this](int i) { return layout.labels[i].rect; }};
  wires = {layout.wires.size(), flow,
           [this](int i) { return layout.wires[i].curve().bounds().grown(layout::kArrowLength); }};
}

int Scene::node_of_tensor(int tensor) const {
  for (int index = 0; index < node_count(); ++index) {
    const auto& [kind, named, parent] = node(index);
    if (named == tensor && (kind == NodeKind::Input || kind == NodeKind::Output)) return index;
  }
  const Tensor& wanted = graph().tensors[tensor];
  if (wanted.producer != kNone) return visible.node_of_operator[wanted.producer];
  return wanted.consumers.empty() ? kNone : visible.node_of_operator[wanted.consumers.front()];
}

int Scene::find_first_node() const {
  std::vector<bool> feeds(node_count());
  for (const VisibleGraph::Link& link : visible.links) feeds[link.source] = true;
  const auto order = [&](int index) {
    const layout::Rect& box = layout.boxes[index];
    return std::tuple(node(index).kind != NodeKind::Input, !feeds[index],
                      horizontal() ? box.x : box.y);
  };
  int first = node_count() == 0 ? kNone : 0;
  for (int index = 1; index < node_count(); ++index) {
    if (order(index) < order(first)) first = index;
  }
  return first;
}

layout::Point Scene::handle(int index) const {
  const layout::Rect& box = layout.boxes[index];
  return {horizontal() ? box.x : box.centre().x, box.y};
}

}  // namespace litelens::ui
