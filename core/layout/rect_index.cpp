#include "core/layout/rect_index.h"

#include <utility>

#include "core/layout/buckets.h"

namespace litelens::layout {

RectIndex::RectIndex(std::size_t count, Direction direction, std::function<Rect(int)> rect_of)
    : down_(direction == Direction::Down), rect_of_(std::move(rect_of)) {
  if (count == 0) return;
  struct Extent {
    double start;
    double end;
  };
  std::vector<Extent> extents;
  extents.reserve(count);
  for (int index = 0; index < static_cast<int>(count); ++index) {
    const Rect rect = rect_of_(index);
    extents.push_back({start(rect), end(rect)});
  }

  // Sorting into about as many slices as rectangles is near enough, and takes linear time.
  const auto [first, last] = std::ranges::minmax(extents, {}, &Extent::start);
  const double origin = first.start;
  const double scale = static_cast<double>(count) / (last.start - origin + 1);
  Buckets slices(count, [&](auto add) {
    for (int index = 0; index < static_cast<int>(count); ++index) {
      add(static_cast<int>((extents[index].start - origin) * scale), index);
    }
  });
  const std::span<const int> order = slices.range(0, slices.size() - 1);
  order_.assign(order.begin(), order.end());

  runs_.reserve(count / kRunLength + 1);
  for (std::size_t place = 0; place < count; ++place) {
    const auto [from, to] = extents[order_[place]];
    if (place % kRunLength == 0) {
      runs_.push_back({from, from, runs_.empty() ? from : runs_.back().reach});
    }
    Run& run = runs_.back();
    run.start = std::min(run.start, from);
    run.end = std::max(run.end, to);
    run.reach = std::max(run.reach, run.end);
  }
  for (std::size_t run = runs_.size() - 1; run > 0; --run) {
    runs_[run - 1].start = std::min(runs_[run - 1].start, runs_[run].start);
  }
}

}  // namespace litelens::layout
