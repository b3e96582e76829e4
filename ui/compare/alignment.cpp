#include "ui/compare/alignment.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace litelens::ui {
namespace {

// On each side of a point, in the order from the top.
constexpr std::ptrdiff_t kAnchorsWeighed = 256;

double top_of_anchor(const Alignment::Anchor& anchor) { return anchor.from.y; }

// The longest strictly rising subsequence, by patience sorting.
std::vector<Alignment::Anchor> longest_rising(const std::vector<Alignment::Anchor>& anchors) {
  std::vector<int> ends;  // Of the lowest run of each length.
  std::vector<int> previous(anchors.size());
  for (int i = 0; i < std::ssize(anchors); ++i) {
    const auto run = std::ranges::lower_bound(ends, anchors[i].to.y, {},
                                              [&](int end) { return anchors[end].to.y; });
    previous[i] = run == ends.begin() ? -1 : *(run - 1);
    if (run == ends.end()) {
      ends.push_back(i);
    } else {
      *run = i;
    }
  }
  std::vector<Alignment::Anchor> rising;
  for (int i = ends.empty() ? -1 : ends.back(); i >= 0; i = previous[i]) {
    rising.push_back(anchors[i]);
  }
  std::ranges::reverse(rising);
  return rising;
}

}  // namespace

Alignment::Alignment(std::vector<Anchor> anchors) : anchors_(std::move(anchors)) {
  // Level anchors fall, so that at most one of them is in a rising run.
  std::ranges::sort(anchors_, {}, [](const Anchor& a) { return std::pair(a.from.y, -a.to.y); });
  rising_ = longest_rising(anchors_);
}

layout::Point Alignment::map(layout::Point point) const {
  if (anchors_.empty()) return point;
  return {point.x + shift_across(point), map_down(point.y)};
}

double Alignment::map_down(double y) const {
  const auto next = std::ranges::upper_bound(rising_, y, {}, top_of_anchor);
  if (next == rising_.begin()) return next->to.y + (y - next->from.y);
  const Anchor& last = *(next - 1);
  if (next == rising_.end()) return last.to.y + (y - last.from.y);
  return std::lerp(last.to.y, next->to.y, (y - last.from.y) / (next->from.y - last.from.y));
}

// The mean shift of the anchors round the point, of which the nearest count by far the most.
double Alignment::shift_across(layout::Point point) const {
  const std::ptrdiff_t middle =
      std::ranges::upper_bound(anchors_, point.y, {}, top_of_anchor) - anchors_.begin();
  double shifts = 0;
  double weights = 0;
  for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(middle - kAnchorsWeighed, 0);
       i < std::min(middle + kAnchorsWeighed, std::ssize(anchors_)); ++i) {
    constexpr double kSoftness = 100;  // Nearer than this, all count about alike.
    const auto& [from, to] = anchors_[i];
    const double weight = std::pow(std::hypot(from.x - point.x, from.y - point.y, kSoftness), -4);
    shifts += weight * (to.x - from.x);
    weights += weight;
  }
  return shifts / weights;
}

}  // namespace litelens::ui
