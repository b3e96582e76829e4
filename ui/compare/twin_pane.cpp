#include "ui/compare/twin_pane.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <algorithm>
#include <map>
#include <ranges>

#include "ui/compare/change_marks.h"
#include "ui/graph/descriptions.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kDifferencesInATooltip = 8;

// The View menu has these for the main graph.
bool is_zoom_key(const QKeyEvent& event) {
  const int key = event.key();
  return event.modifiers().testFlag(Qt::ControlModifier) &&
         (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus || key == Qt::Key_0 ||
          key == Qt::Key_9);
}

// Where several nodes share a pixel or a mark, the highest shows.
std::uint8_t prominence_of(NodePair::State state) {
  return state == NodePair::State::Same ? 0 : state == NodePair::State::Revalued ? 1 : 2;
}

}  // namespace

TwinPane::TwinPane(int side, QWidget* parent) : GraphView(parent), side_(side) {
  setObjectName(side == kReferenceSide ? "reference_graph" : "candidate_graph");
  setAccessibleName(side == kReferenceSide ? tr("The reference's graph")
                                           : tr("The candidate's graph"));
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  set_describer([this](const Hit& hit) { return describe(hit); });
  connect(this, &GraphView::camera_changed, this, [this] {
    if (!resizing_) emit moved();
  });
  connect(this, &GraphView::clicked, this, [this](const Hit& hit) {
    walker_.forget();
    if (hit.node != kNone) emit pair_chosen(pair_of(hit.node));
  });
  connect(this, &GraphView::walked, this, &TwinPane::walk);
  connect(&Theme::instance(), &Theme::changed, this, &TwinPane::color_nodes_by_change);
}

void TwinPane::show_twins(TwinScenesPtr twins) {
  twins_ = std::move(twins);
  walker_.forget();
  set_scene(twins_->sides[side_].scene);
  color_nodes_by_change();
}

void TwinPane::set_marks_values(bool on) {
  marks_values_ = on;
  color_nodes_by_change();
}

NodePair::State TwinPane::mark_of(int node) const {
  if (pair_of(node) == kNone) return NodePair::State::Same;
  const NodePair& pair = (*twins_->pairs)[pair_of(node)];
  return marks_values_ || pair.is_structural_change() ? pair.state : NodePair::State::Same;
}

void TwinPane::color_nodes_by_change() {
  if (!twins_) return;
  NodeColors colors;
  colors.fills.reserve(scene()->node_count());
  colors.heat.reserve(scene()->node_count());
  for (int node = 0; node < scene()->node_count(); ++node) {
    const NodePair::State state = mark_of(node);
    colors.fills.push_back(
        (state == NodePair::State::Same ? graph_style().neutral : change_color(state)).rgb());
    colors.heat.push_back(prominence_of(state));
  }
  set_colors(std::move(colors), {});
}

void TwinPane::walk(Qt::Key key) {
  const int next = walker_.step(*scene(), selected().node, key);
  if (next != kNone) emit pair_chosen(pair_of(next));
}

QString TwinPane::describe(const Hit& hit) const {
  if (hit.node == kNone) return qlines(tensor_description(*scene(), hit.tensor, nullptr));
  if (pair_of(hit.node) == kNone) return {};
  const NodePair& pair = (*twins_->pairs)[pair_of(hit.node)];
  QString text = qtext(node_pair_heading(*twins_->comparison, pair));
  for (const std::string& line : pair.differences | std::views::take(kDifferencesInATooltip)) {
    text += '\n' + qtext(line);
  }
  return text;
}

bool TwinPane::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride && is_zoom_key(*static_cast<QKeyEvent*>(event))) {
    event->accept();
    return true;
  }
  return GraphView::event(event);
}

void TwinPane::keyPressEvent(QKeyEvent* event) {
  if (!scene() || !is_zoom_key(*event)) return GraphView::keyPressEvent(event);
  if (event->key() == Qt::Key_0) return set_zoom(1);
  if (event->key() == Qt::Key_9) return fit();
  zoom_by_steps(event->key() == Qt::Key_Minus ? -1 : 1);
}

void TwinPane::resizeEvent(QResizeEvent* event) {
  {
    const QScopedValueRollback quiet(resizing_, true);
    GraphView::resizeEvent(event);
  }
  emit resized();
}

// The marks keep their size at any zoom, and those that would hide one another are drawn once.
void TwinPane::paintEvent(QPaintEvent* event) {
  GraphView::paintEvent(event);
  if (!twins_) return;
  std::map<std::pair<int, int>, std::pair<QPointF, NodePair::State>> by_cell;
  const double cell = kChangeMarkSize / camera().zoom();
  scene()->boxes.each_in(camera().window().grown(cell), [&](int node, const layout::Rect& box) {
    const NodePair::State state = mark_of(node);
    if (state == NodePair::State::Same) return;
    auto& [corner, shown] =
        by_cell[{static_cast<int>(box.x / cell), static_cast<int>(box.y / cell)}];
    if (prominence_of(state) <= prominence_of(shown)) return;
    corner = camera().to_screen({box.x, box.y});
    shown = state;
  });
  QPainter painter(this);
  for (const auto& [place, mark] : by_cell) {
    // Beside the box, which it would hide once that is small.
    paint_change_mark(painter, mark.first + QPointF(-kChangeMarkSize / 2.0 + 2, 2), mark.second);
  }
}

}  // namespace litelens::ui
