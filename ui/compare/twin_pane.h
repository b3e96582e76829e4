#pragma once

#include "ui/compare/twin_scenes.h"
#include "ui/graph/graph_view.h"
#include "ui/graph/walking.h"

namespace litelens::ui {

// One side of a comparison: a graph whose nodes are marked by how they changed.
class TwinPane : public GraphView {
  Q_OBJECT
 public:
  TwinPane(int side, QWidget* parent);

  void show_twins(TwinScenesPtr twins);

  // Without it, only added, removed and changed nodes are marked.
  void set_marks_values(bool on);

  // Same for a node without a mark.
  NodePair::State mark_of(int node) const;

 signals:
  // The camera has, and not only for a new size.
  void moved();
  void resized();
  void pair_chosen(int pair);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void color_nodes_by_change();
  void walk(Qt::Key key);
  QString describe(const Hit& hit) const;
  int pair_of(int node) const { return twins_->sides[side_].pair_of_node[node]; }

  int side_;
  TwinScenesPtr twins_;
  Walker walker_;
  bool marks_values_ = true;
  bool resizing_ = false;
};

}  // namespace litelens::ui
