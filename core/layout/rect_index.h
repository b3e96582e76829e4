#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "core/layout/layout.h"

namespace litelens::layout {

// Finds the rectangles in a window by binary search along the flow. It keeps no copy of them.
class RectIndex {
 public:
  RectIndex() = default;

  // What `rect_of` reads must outlive the index.
  RectIndex(std::size_t count, Direction direction, std::function<Rect(int)> rect_of);

  // Calls visit(index, rect) roughly along the flow, and for a frame before its content.
  template <typename Visit>
  void each_in(const Rect& window, const Visit& visit) const {
    auto run = std::ranges::lower_bound(runs_, start(window), {}, &Run::reach);
    for (; run != runs_.end() && run->start <= end(window); ++run) {
      if (run->end < start(window)) continue;
      const std::size_t first = (run - runs_.begin()) * kRunLength;
      for (std::size_t i = first; i < std::min(first + kRunLength, order_.size()); ++i) {
        const Rect rect = rect_of_(order_[i]);
        if (rect.touches(window)) visit(order_[i], rect);
      }
    }
  }

 private:
  static constexpr std::size_t kRunLength = 16;

  // Neighbours in the order.
  struct Run {
    double start;  // The earliest of this and all later runs.
    double end;
    double reach;  // The farthest end of this and all earlier runs.
  };

  double start(const Rect& rect) const { return down_ ? rect.y : rect.x; }
  double end(const Rect& rect) const { return down_ ? rect.bottom() : rect.right(); }

  bool down_ = true;
  std::function<Rect(int)> rect_of_;
  std::vector<int> order_;
  std::vector<Run> runs_;
};

}  // namespace litelens::layout
