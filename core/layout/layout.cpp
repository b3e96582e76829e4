#include "core/layout/layout.h"

#include <cmath>
#include <utility>

#include "core/layout/phases.h"

namespace litelens::layout {
namespace {

constexpr double kFramePadding = 14;

template <typename Change>
void change_points(Layout& layout, const Change& change) {
  const auto change_rect = [&](Rect& rect) {
    const Point a = change(Point{rect.x, rect.y});
    const Point b = change(Point{rect.right(), rect.bottom()});
    rect = {a.x, a.y, b.x - a.x, b.y - a.y};
  };
  for (Rect& box : layout.boxes) change_rect(box);
  for (Label& label : layout.labels) change_rect(label.rect);
  for (Wire& wire : layout.wires) {
    wire.from = change(wire.from);
    wire.to = change(wire.to);
  }
}

void shift(Layout& layout, double x, double y) {
  change_points(layout, [&](Point p) { return Point{p.x + x, p.y + y}; });
}

void move_to_origin(Layout& layout) {
  if (layout.boxes.empty()) return;
  Point low = layout.boxes.front().centre();
  Point high = low;
  const auto include = [&](const Rect& rect) {
    low = {std::min(low.x, rect.x), std::min(low.y, rect.y)};
    high = {std::max(high.x, rect.right()), std::max(high.y, rect.bottom())};
  };
  for (const Rect& box : layout.boxes) include(box);
  for (const Label& label : layout.labels) include(label.rect);
  for (const Wire& wire : layout.wires) include(wire.curve().bounds());
  low = {std::floor(low.x), std::floor(low.y)};
  shift(layout, -low.x, -low.y);
  layout.size = {std::ceil(high.x - low.x), std::ceil(high.y - low.y)};
}

Layout arrange_flat(Diagram diagram, const Progress& progress) {
  const bool sideways = diagram.direction == Direction::Right;
  if (sideways) {
    for (Box& box : diagram.boxes) std::swap(box.size.width, box.size.height);
    for (Net& net : diagram.nets) std::swap(net.label.width, net.label.height);
  }
  const Sizes sizes(diagram);
  Layers layers = build_layers(std::move(diagram));
  progress.check();
  order_rows(layers, progress);
  std::vector<int> columns = align_columns(layers);
  layers.above = layers.below = {};
  layers.position = std::vector<int>();
  const std::vector<double> axes = space_columns(layers, std::exchange(columns, {}), progress);
  Layout layout = route_wires(sizes, std::move(layers), axes);
  if (sideways) {
    change_points(layout, [](Point p) { return Point{p.y, p.x}; });
    for (Wire& wire : layout.wires) wire.sideways = true;
  }
  move_to_origin(layout);
  return layout;
}

}  // namespace

Curve Wire::curve() const {
  const auto ahead = [this](Point point, double by) {
    (sideways ? point.x : point.y) += by;
    return point;
  };
  switch (course) {
    case Course::Bend: {
      const double reach = (sideways ? to.x - from.x : to.y - from.y) * 0.62;
      return {from, ahead(from, reach), ahead(to, -reach), to};
    }
    case Course::TurnBelow:
      return {from, ahead(from, kTurnReach), ahead(to, kTurnReach), to};
    case Course::TurnAbove:
      return {from, ahead(from, -kArrowLength - kTurnReach), ahead(to, -kTurnReach), to};
    case Course::Straight:
      break;
  }
  return Curve::line(from, to);
}

// The inside of each frame is laid out alone, innermost first, and is one box to the level outside.
// Level 0 is the top; level n + 1 is the inside of box n.
Layout arrange(Diagram diagram, const Progress& progress) {
  const int count = static_cast<int>(diagram.boxes.size());
  if (std::ranges::count(diagram.boxes, kNoBox, &Box::parent) == count) {
    return arrange_flat(std::move(diagram), progress);
  }
  const Buckets boxes(count + 1, [&](auto add) {
    for (int box = 0; box < count; ++box) add(diagram.boxes[box].parent + 1, box);
  });
  const Buckets nets(count + 1, [&](auto add) {
    for (int net = 0; net < std::ssize(diagram.nets); ++net) {
      add(diagram.boxes[diagram.nets[net].source].parent + 1, net);
    }
  });

  std::vector<std::pair<int, Layout>> levels;
  std::vector<Size> sizes;
  sizes.reserve(diagram.boxes.size());
  for (const Box& box : diagram.boxes) sizes.push_back(box.size);
  std::vector<int> local(count);
  for (int level = count; level >= 0; --level) {
    if (boxes[level].empty()) continue;
    Diagram part{.direction = diagram.direction,
                 .passes_per_box = diagram.passes_per_box,
                 .passes_for_free =
                     static_cast<int>(diagram.passes_for_free * std::ssize(boxes[level]) / count)};
    for (const int box : boxes[level]) {
      local[box] = static_cast<int>(part.boxes.size());
      part.boxes.push_back({sizes[box]});
    }
    const Buckets targets(nets[level].size(), [&](auto add) {
      for (int net = 0; net < std::ssize(nets[level]); ++net) {
        for (const int target : diagram.nets[nets[level][net]].targets) add(net, local[target]);
      }
    });
    for (int index = 0; index < targets.size(); ++index) {
      Net& net = part.nets.emplace_back(diagram.nets[nets[level][index]]);
      net.source = local[net.source];
      net.targets = targets[index];
    }
    const Size inside =
        levels.emplace_back(level, arrange_flat(std::move(part), progress)).second.size;
    if (level == 0) break;
    Size& frame = sizes[level - 1];
    frame = {std::max(frame.width, inside.width + 2 * kFramePadding),
             frame.height + inside.height + 2 * kFramePadding};
  }

  Layout whole{.size = levels.back().second.size, .boxes = std::vector<Rect>(count)};
  for (; !levels.empty(); levels.pop_back()) {
    auto& [level, part] = levels.back();
    if (level > 0) {
      const Rect& frame = whole.boxes[level - 1];
      shift(part, frame.x + std::floor((frame.width - part.size.width) / 2),
            frame.bottom() - kFramePadding - part.size.height);
    }
    for (std::size_t i = 0; i < part.boxes.size(); ++i)
      whole.boxes[boxes[level][i]] = part.boxes[i];
    for (Wire wire : part.wires) {
      wire.net = nets[level][wire.net];
      if (wire.target != kNoBox) wire.target = boxes[level][wire.target];
      whole.wires.push_back(wire);
    }
    for (const Label& label : part.labels)
      whole.labels.push_back({label.rect, nets[level][label.net]});
  }
  return whole;
}

}  // namespace litelens::layout
