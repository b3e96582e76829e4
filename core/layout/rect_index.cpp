#include "core/layout/rect_index.h"

#include <utility>

namespace litelens::layout {

RectIndex::RectIndex(std::size_t count, Direction direction, std::function<Rect(int)> rect_of)
    : down_(direction == Direction::Down), rect_of_(std::move(rect_of)) {
  struct Extent {
    double start;
    float length;
    int index;
  };
  std::vector<Extent> extents;
  extents.reserve(count);
  for (int index = 0; index < static_cast<int>(count); ++index) {
    const Rect rect = rect_of_(index);
    // Longer by more than a float can round off.
    const auto length = static_cast<float>((end(rect) - start(rect)) * 1.000001);
    extents.push_back({start(rect), length, index});
  }
  std::ranges::stable_sort(extents, {}, &Extent::start);

  order_.reserve(count);
  runs_.reserve(count / kRunLength + 1);
  for (const auto& [from, length, index] : extents) {
    if (order_.size() % kRunLength == 0) {
      runs_.push_back({from, from, runs_.empty() ? from : runs_.back().reach});
    }
    order_.push_back(index);
    Run& run = runs_.back();
    run.end = std::max(run.end, from + length);
    run.reach = std::max(run.reach, run.end);
  }
}

}  // namespace litelens::layout
