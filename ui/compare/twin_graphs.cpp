#include "ui/compare/twin_graphs.h"

#include <QGridLayout>
#include <QLabel>
#include <QScopedValueRollback>
#include <algorithm>
#include <cmath>

#include "ui/compare/compare_dialog.h"
#include "ui/compare/twin_pane.h"
#include "ui/graph/graph_options.h"
#include "ui/graph/overview_strip.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kTwinStripWidth = 44;

}  // namespace

TwinGraphs::TwinGraphs(QWidget* parent) : QWidget(parent) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  for (const int side : {kReferenceSide, kCandidateSide}) {
    TwinPane* pane = panes_[side] = new TwinPane(side, this);
    pane->set_wheel_zooms(GraphOptions::load().wheel_zooms);
    QLabel* title = titles_[side] = plain_label({}, this, "muted");
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    title->setContentsMargins(10, 3, 4, 3);
    auto* strip = new OverviewStrip(*pane, this);
    strip->setObjectName("twin_overview");
    strip->setFixedWidth(kTwinStripWidth);
    const int column = 3 * side;
    grid->addWidget(title, 0, column, 1, 2);
    grid->addWidget(pane, 1, column);
    grid->addWidget(strip, 1, column + 1);
    grid->setColumnStretch(column, 1);
    connect(pane, &TwinPane::moved, this, [this, side] { follow(side); });
    connect(pane, &TwinPane::resized, this, [this] { follow(leader_); });
    connect(pane, &TwinPane::pair_chosen, this, [this, side](int pair) {
      leader_ = side;
      if (pair != kNone) emit pair_chosen(pair);
    });
  }
  auto* rule = new QWidget(this);
  set_role(rule, "rule");
  rule->setFixedWidth(1);
  grid->addWidget(rule, 0, 2, 2, 1);
  grid->setRowStretch(1, 1);
  setFocusProxy(panes_[kCandidateSide]);
}

void TwinGraphs::show_twins(const TwinScenesPtr& twins) {
  twins_ = twins;
  pinned_ = kNone;
  titles_[kReferenceSide]->setText(
      tr("Reference: %1").arg(compared_name(*twins->comparison->reference)));
  titles_[kCandidateSide]->setText(
      tr("Candidate: %1").arg(compared_name(*twins->comparison->candidate)));
  for (TwinPane* pane : panes_) pane->show_twins(twins);
  pane(kCandidateSide).go_home();
  follow(kCandidateSide);
}

void TwinGraphs::show_pair(int pair) {
  const auto node_on = [&](int side) { return twins_->sides[side].node_of_pair[pair]; };
  for (const int side : {kReferenceSide, kCandidateSide}) {
    pane(side).set_selected({.node = node_on(side)});
  }
  const int side = node_on(leader_) != kNone ? leader_ : 1 - leader_;
  pinned_ = node_on(1 - side) != kNone ? pair : kNone;
  // The arrow keys go on from the selected node, so they follow it to the only graph that has it.
  if (pinned_ == kNone && window()->focusWidget() == &pane(1 - side)) pane(side).setFocus();
  const layout::Rect box = pane(side).scene()->layout.boxes[node_on(side)];
  Camera camera = pane(side).camera();
  if (camera.zoom() < kLeastZoomForText) {
    camera.place(box.centre(), QRectF(pane(side).rect()).center(), 1);
  }
  camera.reveal(box.grown(24));
  pane(side).set_camera(camera);
  follow(side);
}

void TwinGraphs::follow(int leader) {
  if (following_ || !twins_) return;
  const QScopedValueRollback guard(following_, true);
  leader_ = leader;
  const TwinScenes::Side& from = twins_->sides[leader];
  const TwinScenes::Side& to = twins_->sides[1 - leader];
  const Camera& lead = pane(leader).camera();
  const layout::Rect window = lead.window();
  const layout::Point middle = window.centre();
  layout::Point target = from.to_other.map(middle);
  if (pinned_ != kNone) {
    // All the way while the pair is in sight, and less and less as it is left behind.
    const layout::Point here = from.scene->handle(from.node_of_pair[pinned_]);
    const layout::Point there = to.scene->handle(to.node_of_pair[pinned_]);
    const double views = std::max(std::abs(here.x - middle.x) / window.width,
                                  std::abs(here.y - middle.y) / window.height);
    const double hold = std::clamp(1.5 - views, 0.0, 1.0);
    target = {std::lerp(target.x, there.x + middle.x - here.x, hold),
              std::lerp(target.y, there.y + middle.y - here.y, hold)};
  }
  // From the leader's camera, since the follower's own may refuse to zoom out that far.
  TwinPane& follower = pane(1 - leader);
  Camera camera = lead;
  camera.set_view_size(follower.size());
  camera.set_scene_size(to.scene->layout.size);
  camera.place(target, QRectF(follower.rect()).center(), lead.zoom());
  follower.set_camera(camera);
}

}  // namespace litelens::ui
