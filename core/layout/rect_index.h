#pragma once

#include <algorithm>
#include <vector>

#include "core/layout/layout.h"

namespace litelens::layout {

// Finds the rectangles in a window by binary search along the flow.
class RectIndex {
 public:
  RectIndex() = default;

  template <typename RectOf>
  RectIndex(std::size_t count, Direction direction, const RectOf& rect_of)
      : down_(direction == Direction::Down) {
    entries_.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
      entries_.push_back({rect_of(i), 0, static_cast<int>(i)});
    std::ranges::stable_sort(entries_, {}, [&](const Entry& entry) { return start(entry.rect); });
    double reach = 0;
    for (Entry& entry : entries_) entry.reach = reach = std::max(reach, end(entry.rect));
  }

  // Calls visit(index, rect) in the order of their starts, so a frame comes before its content.
  template <typename Visit>
  void each_in(const Rect& window, const Visit& visit) const {
    auto entry = std::ranges::lower_bound(entries_, start(window), {}, &Entry::reach);
    for (; entry != entries_.end() && start(entry->rect) <= end(window); ++entry) {
      if (entry->rect.touches(window)) visit(entry->index, entry->rect);
    }
  }

 private:
  struct Entry {
    Rect rect;
    double reach;  // The farthest end of this and all earlier entries.
    int index;
  };

  double start(const Rect& rect) const { return down_ ? rect.y : rect.x; }
  double end(const Rect& rect) const { return down_ ? rect.bottom() : rect.right(); }

  bool down_ = true;
  std::vector<Entry> entries_;
};

}  // namespace litelens::layout
