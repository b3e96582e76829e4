#include "ui/graph/navigator.h"

#include <QScopedValueRollback>

namespace litelens::ui {
namespace {

constexpr std::size_t kLongestHistory = 200;

// The operator whose box shows the selection.
int operator_showing(const Subgraph& graph, const Selection& selection) {
  int op = selection.op;
  if (selection.tensor != kNone) {
    const Tensor& tensor = graph.tensors[selection.tensor];
    const bool terminal = std::ranges::count(graph.inputs, selection.tensor) != 0 ||
                          std::ranges::count(graph.outputs, selection.tensor) != 0;
    if (terminal) return kNone;
    op = tensor.producer != kNone || tensor.consumers.empty() ? tensor.producer
                                                              : tensor.consumers.front();
  }
  while (op != kNone && only_unpacks_weights(graph, op)) {
    op = graph.tensors[graph.operators[op].outputs.front()].consumers.front();
  }
  return op;
}

}  // namespace

Navigator::Navigator(Document& document, GraphView& view, SceneSource& source)
    : document_(document),
      view_(view),
      source_(source),
      known_{document.subgraph(), document.selection()},
      pending_reveal_(!document.selection().empty()) {
  connect(&document, &Document::subgraph_changed, this, &Navigator::on_subgraph_changed);
  connect(&document, &Document::selection_changed, this, &Navigator::on_selection_changed);
  connect(&view, &GraphView::scene_changed, this, &Navigator::on_scene_changed);
  connect(&view, &GraphView::clicked, this, &Navigator::on_click);
  connect(&view, &GraphView::double_clicked, this, [this](const Hit& hit) { activate(hit.node); });
  connect(&view, &GraphView::activated, this, [this] { activate(view_.selected().node); });
  connect(&view, &GraphView::walked, this, &Navigator::walk);
  connect(&view, &GraphView::back_requested, this, &Navigator::go_back);
  connect(&view, &GraphView::forward_requested, this, &Navigator::go_forward);
}

// While a layout is under way, the place that it will show.
Navigator::Stop Navigator::here() const {
  Stop stop = known_;
  if (source_.is_done()) stop.viewpoint = current_viewpoint(view_);
  return stop;
}

void Navigator::remember() {
  if (!recording_) return;
  if (back_.size() == kLongestHistory) back_.erase(back_.begin());
  back_.push_back(here());
  forward_.clear();
  emit changed();
}

void Navigator::travel(std::vector<Stop>& from, std::vector<Stop>& to) {
  if (from.empty()) return;
  to.push_back(here());
  const Stop stop = std::move(from.back());
  from.pop_back();
  const QScopedValueRollback unrecorded(recording_, false);
  const QScopedValueRollback ours(selecting_, true);
  document_.select(stop.subgraph, stop.selection);
  known_.viewpoint = stop.viewpoint;
  pending_reveal_ = false;
  if (source_.is_current()) show_viewpoint(view_, stop.viewpoint);
  emit changed();
}

void Navigator::jump(int subgraph, Selection selection, bool continued) {
  if (!continued) remember();
  const QScopedValueRollback unrecorded(recording_, false);
  document_.select(subgraph, selection);
  reveal_selection();
}

void Navigator::relayout(const Viewpoint& viewpoint) {
  known_.viewpoint = viewpoint;
  source_.request();
  emit changed();
}

void Navigator::set_drawing(const DrawingOptions& options) {
  if (options == source_.options) return;
  Viewpoint viewpoint = here().viewpoint;
  if (options.horizontal != source_.options.horizontal) {
    viewpoint.offset = {0, view_.height() / 2.0};
    pending_fill_ = true;
  }
  source_.options = options;
  relayout(viewpoint);
}

void Navigator::on_subgraph_changed() {
  remember();
  last_viewpoints_[known_.subgraph] = here().viewpoint;
  known_.subgraph = document_.subgraph();
  known_.selection = document_.selection();
  pending_reveal_ = false;
  relayout(last_viewpoints_[known_.subgraph]);
}

void Navigator::on_selection_changed() {
  chosen_scope_.reset();
  if (!selecting_) reveal_selection();
  known_.selection = document_.selection();
  highlight_selection();
}

void Navigator::on_scene_changed() {
  walker_.forget();
  show_viewpoint(view_, known_.viewpoint);
  if (std::exchange(pending_fill_, false) && !view_.is_home()) {
    Camera camera = view_.camera();
    camera.fill_view();
    camera.centre_if_small();
    view_.set_camera(camera);
  }
  highlight_selection();
  if (std::exchange(pending_reveal_, false)) {
    const QScopedValueRollback unrecorded(recording_, false);
    reveal_selection();
  }
  if (is_grouped() && view_.scene()->scopes.scopes.empty()) {
    document_.announce(tr("The names in this graph form no scopes."));
  }
  emit changed();
}

void Navigator::highlight_selection() {
  if (!source_.is_current()) return;
  const Scene& scene = *view_.scene();
  const Selection& selection = document_.selection();
  Highlight highlight{.tensor = selection.tensor};
  if (selection.op != kNone) highlight.node = scene.visible.node_of_operator[selection.op];
  if (selection.tensor != kNone) {
    // Without its row or wire in sight, the box that holds it stands for it.
    const int node = scene.node_of_tensor(selection.tensor);
    const bool has_wire =
        std::ranges::count(scene.visible.links, selection.tensor, &VisibleGraph::Link::tensor) != 0;
    if (node != kNone &&
        (scene.node(node).is_tensor() ||
         (!has_wire && std::ranges::count(node_text(scene, node).rows, selection.tensor,
                                          &NodeRow::tensor) == 0))) {
      highlight.node = node;
    }
  }
  if (chosen_scope_) highlight.node = viewpoint_node(scene, *chosen_scope_);
  view_.set_selected(highlight);
}

bool Navigator::open_scopes_round_selection() {
  const Scene& scene = *view_.scene();
  const int op = operator_showing(scene.graph(), document_.selection());
  if (op == kNone || !scene.node(scene.visible.node_of_operator[op]).is_scope()) return false;
  for (int scope = scene.scopes.scope_of_operator[op]; scope != kNone;
       scope = scene.scopes.scopes[scope].parent) {
    source_.open_scopes().set_open(scene.scopes.scopes[scope], true);
  }
  return true;
}

void Navigator::reveal(int node) {
  layout::Rect box = view_.scene()->layout.boxes[node];
  if (view_.scene()->node(node).kind == NodeKind::OpenScope) {
    const layout::Point title = view_.scene()->handle(node);
    box = {title.x - 40, title.y, 120, kHeaderHeight};
  }
  box.height += 20;  // With its label.
  Camera camera = view_.camera();
  camera.reveal(box, view_.covered_width());
  view_.set_camera(camera);
}

void Navigator::reveal_selection() {
  const Selection& selection = document_.selection();
  if (selection.empty()) return;
  if (!source_.is_current()) {
    pending_reveal_ = true;
    return;
  }
  const Scene& scene = *view_.scene();
  const int node = selection.op != kNone ? scene.visible.node_of_operator[selection.op]
                                         : scene.node_of_tensor(selection.tensor);
  if (node == kNone) return;
  const bool legible = view_.camera().zoom() >= kLeastZoomForText;
  if (!legible || !QRectF(view_.rect()).contains(view_.node_rect(node))) remember();
  if (!legible) {
    Camera camera = view_.camera();
    camera.place(scene.layout.boxes[node].centre(), QRectF(view_.rect()).center(), 1);
    view_.set_camera(camera);
  }
  reveal(node);
  if (open_scopes_round_selection()) {
    pending_reveal_ = true;
    relayout(viewpoint_on(view_, node));
  }
}

void Navigator::select_node(int node) {
  const QScopedValueRollback ours(selecting_, true);
  const VisibleGraph::Node& shown = view_.scene()->node(node);
  if (shown.is_scope()) {
    document_.clear_selection();
    chosen_scope_ = viewpoint_on(view_, node);
  } else if (shown.is_tensor()) {
    document_.select_tensor(shown.index);
  } else {
    document_.select_operator(shown.index);
  }
  highlight_selection();
}

void Navigator::select(const Hit& hit) {
  if (!source_.is_current()) return;
  chosen_scope_.reset();
  if (hit.tensor == kNone && hit.node != kNone) return select_node(hit.node);
  const QScopedValueRollback ours(selecting_, true);
  document_.select_tensor(hit.tensor);
  highlight_selection();
}

void Navigator::on_click(const Hit& hit) {
  if (!source_.is_current()) return;
  walker_.forget();
  select(hit);
  if (hit.chevron) {
    activate(hit.node);
  } else if (hit.subgraph != kNone) {
    document_.set_subgraph(hit.subgraph);
  } else if (hit.far_node != kNone) {
    remember();
    reveal(hit.far_node);
  }
}

void Navigator::walk(Qt::Key key) {
  if (!source_.is_current()) return;
  const Scene& scene = *view_.scene();
  const Highlight at = view_.selected();
  int next = kNone;
  if (at.node == kNone && at.tensor != kNone) {
    next = walker_.step_from_tensor(scene, at.tensor, key);
  } else if (at.node == kNone && key != Qt::Key_Home && key != Qt::Key_End && !view_.is_home()) {
    next = viewpoint_node(scene, current_viewpoint(view_));
  } else {
    next = walker_.step(scene, at.node, key);
  }
  if (next == kNone) return;
  if (key == Qt::Key_Home || key == Qt::Key_End) remember();
  chosen_scope_.reset();
  select_node(next);
  reveal(next);
}

bool Navigator::can_activate(int node) const {
  if (node == kNone || !source_.is_current()) return false;
  const VisibleGraph::Node& shown = view_.scene()->node(node);
  return shown.is_scope() || (shown.kind == NodeKind::Operator &&
                              main_subgraph_of(document_.graph().operators[shown.index]) != kNone);
}

void Navigator::activate(int node) {
  if (!can_activate(node)) return;
  const VisibleGraph::Node& shown = view_.scene()->node(node);
  if (!shown.is_scope()) {
    document_.set_subgraph(main_subgraph_of(document_.graph().operators[shown.index]));
    return;
  }
  select_node(node);
  if (!view_.camera().window().contains(view_.scene()->handle(node))) reveal(node);
  source_.open_scopes().set_open(view_.scene()->scopes.scopes[shown.index],
                                 shown.kind == NodeKind::ClosedScope);
  relayout(viewpoint_on(view_, node));
}

void Navigator::set_grouped(bool grouped) {
  if (grouped == source_.grouped) return;
  source_.grouped = grouped;
  chosen_scope_.reset();
  pending_fill_ = true;
  relayout(here().viewpoint);
}

void Navigator::set_all_scopes_open(bool open) {
  source_.grouped = true;
  source_.open_scopes() = {.by_default = open};
  pending_fill_ = true;
  relayout(here().viewpoint);
}

QVariantMap Navigator::save() const {
  QVariantMap saved = save_viewpoint(here().viewpoint, document_.graph());
  QVariantList exceptions;
  for (const std::string& path : source_.open_scopes().exceptions) {
    exceptions << QByteArray::fromStdString(path);
  }
  saved["grouped"] = source_.grouped;
  saved["scopes_open"] = source_.open_scopes().by_default;
  saved["scope_exceptions"] = exceptions;
  return saved;
}

void Navigator::restore(const QVariantMap& saved) {
  source_.grouped = saved["grouped"].toBool();
  OpenScopes& open = source_.open_scopes();
  open = {.by_default = saved["scopes_open"].toBool()};
  for (const QVariant& path : saved["scope_exceptions"].toList()) {
    open.exceptions.insert(path.toByteArray().toStdString());
  }
  back_.clear();
  pending_reveal_ = false;
  relayout(load_viewpoint(saved, document_.graph()));
}

}  // namespace litelens::ui
