#pragma once

#include <QWidget>
#include <array>

#include "ui/compare/twin_scenes.h"

class QLabel;

namespace litelens::ui {

class TwinPane;

// Two graphs that pan and zoom as one, with partner nodes level with each other.
class TwinGraphs : public QWidget {
  Q_OBJECT
 public:
  explicit TwinGraphs(QWidget* parent);

  TwinPane& pane(int side) const { return *panes_[side]; }

  void show_twins(const TwinScenesPtr& twins);

  // Selects a pair of the graphs that are shown, and brings it to the same place in both.
  void show_pair(int pair);

 signals:
  void pair_chosen(int pair);

 private:
  void follow(int leader);

  std::array<TwinPane*, 2> panes_{};
  std::array<QLabel*, 2> titles_{};
  TwinScenesPtr twins_;
  int leader_ = kCandidateSide;  // The side that the user last moved.
  int pinned_ = kNone;           // A pair that lines up exactly, while it is near.
  bool following_ = false;
};

}  // namespace litelens::ui
