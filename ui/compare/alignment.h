#pragma once

#include <vector>

#include "core/layout/geometry.h"

namespace litelens::ui {

// Maps the points of one downward layout to those of another, by where partner nodes lie. It is
// continuous, and never runs backwards: beside a stretch that only one graph has, the other waits.
class Alignment {
 public:
  struct Anchor {
    layout::Point from;
    layout::Point to;
  };

  Alignment() = default;
  explicit Alignment(std::vector<Anchor> anchors);

  layout::Point map(layout::Point point) const;

 private:
  double map_down(double y) const;
  double shift_across(layout::Point point) const;

  std::vector<Anchor> anchors_;  // From the top.
  std::vector<Anchor> rising_;   // The most of them that come in the same order in both.
};

}  // namespace litelens::ui
