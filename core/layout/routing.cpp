#include <algorithm>
#include <cmath>
#include <utility>

#include "core/layout/phases.h"

namespace litelens::layout {
namespace {

constexpr double kLeastGap = 6;
constexpr double kPortInset = 7;
constexpr double kLeastPortPitch = 7;
constexpr double kPortPitch = 11;
constexpr double kLongestRun = 1024;  // Short pieces keep the search for visible ones short.

// A wire that moves far sideways needs a deeper gap to stay a readable curve.
double gap_for(double run) {
  return run < 1 ? kLeastGap : std::round(std::min(4 + 2.4 * std::sqrt(run), 160.0));
}

// Where a wire meets the edge of a box. Both numbers are measured from the box's axis.
struct Port {
  double wanted;
  float* x;
};

// Keeps the order of the wires, and lets one that comes straight stay straight.
void spread_ports(std::vector<Port>& ports, double width) {
  if (ports.size() <= 1) return;
  std::ranges::sort(ports, {}, [](const Port& port) { return std::pair(port.wanted, port.x); });
  const auto count = std::ssize(ports);
  const double reach = std::max(0.0, std::floor(width / 2 - kPortInset));
  const auto nearest =
      std::ranges::min_element(ports, {}, [](const Port& p) { return std::abs(p.wanted); }) -
      ports.begin();
  const auto before = static_cast<double>(nearest);
  const auto after = static_cast<double>(count - 1 - nearest);
  const double least_pitch = std::min(kLeastPortPitch, 2 * reach / (before + after));
  const double anchor = std::max(-reach + least_pitch * before,
                                 std::min(ports[nearest].wanted, reach - least_pitch * after));
  *ports[nearest].x = static_cast<float>(anchor);
  for (const int side : {-1, 1}) {
    double left = side < 0 ? before : after;
    const double pitch = std::min(kPortPitch, (reach - side * anchor) / std::max(left, 1.0));
    double out = side * anchor;
    for (auto i = nearest + side; i >= 0 && i < count; i += side) {
      out = std::max(out + pitch, std::min(side * ports[i].wanted, reach - pitch * --left));
      *ports[i].x = static_cast<float>(side * out);
    }
  }
}

class Router {
 public:
  Router(const Sizes& sizes, Layers layers, const std::vector<double>& axes)
      : sizes_(sizes), layers_(std::move(layers)), x_(axes) {}

  Layout run() {
    place_ports();
    place_bands();
    draw_nets();
    draw_turns();
    // At a million boxes, this keeps a fifth off the peak.
    layers_.segments = std::vector<Segment>();
    starts_ = std::vector<float>();
    ends_ = std::vector<float>();
    runs_ = std::vector<int>();
    layers_.rows = {};
    place_boxes_and_labels();
    return std::move(layout_);
  }

 private:
  const Vertex& vertex(int index) const { return layers_.vertices[index]; }
  double start_of(std::size_t segment) const {
    return x_[layers_.segments[segment].upper] + (starts_.empty() ? 0 : starts_[segment]);
  }
  double end_of(std::size_t segment) const {
    return x_[layers_.segments[segment].lower] + ends_[segment];
  }

  // Where a vertex's own line starts.
  double foot_of(const Vertex& at) const {
    if (at.loose_from) return bottoms_[at.layer] - at.length;
    return tops_[at.layer] + (at.is_box() ? sizes_.box(at.box).height : 0);
  }

  void draw_nets() {
    runs_.assign(x_.size(), -1);
    layout_.wires.reserve(layers_.segments.size() + sizes_.net_count());
    // The segments that arrive at a vertex are chained in place, as memory is at its peak here:
    // the vertex's entry in runs_ names the first, and each one's `lower` the next.
    std::vector<Segment>& segments = layers_.segments;
    for (int i = static_cast<int>(segments.size()) - 1; i >= 0; --i) {
      if (segments[i].net != kNoNet) segments[i].lower = std::exchange(runs_[segments[i].lower], i);
    }
    for (int layer = 0; layer < layers_.rows.size(); ++layer) {
      for (const int vertex : layers_.rows[layer]) {
        int run = -1;
        for (int segment = std::exchange(runs_[vertex], -1); segment >= 0;) {
          const int next = std::exchange(segments[segment].lower, vertex);
          run = draw_segment(std::exchange(segment, next));
        }
        draw_vertex(vertex, run);
      }
    }
  }

  void place_ports() {
    const auto& segments = layers_.segments;
    const auto& turns = layers_.turns_above;
    const int count = static_cast<int>(segments.size());
    ends_.resize(segments.size() + turns.size());
    const std::size_t boxes = sizes_.box_count();
    const Buckets entering(boxes, [&](auto add) {
      for (int i = 0; i < count; ++i) {
        if (segments[i].net != kNoNet && vertex(segments[i].lower).is_box())
          add(segments[i].lower, i);
      }
      for (int i = 0; i < std::ssize(turns); ++i) add(turns[i].to, count + i);
    });
    const Buckets leaving(boxes, [&](auto add) {
      for (int i = 0; i < count; ++i) {
        const Vertex& upper = vertex(segments[i].upper);
        if (segments[i].net != kNoNet && upper.is_box() && upper.net == kNoNet) add(upper.box, i);
      }
    });
    std::vector<Port> ports;
    for (int box = 0; box < entering.size(); ++box) {
      const double width = sizes_.box(box).width;
      ports.clear();
      for (const int i : entering[box]) {
        ports.push_back(
            {x_[i < count ? segments[i].upper : turns[i - count].from] - x_[box], &ends_[i]});
      }
      spread_ports(ports, width);
      ports.clear();
      if (!leaving[box].empty()) starts_.resize(segments.size());
      for (const int i : leaving[box])
        ports.push_back({x_[segments[i].lower] - x_[box], &starts_[i]});
      spread_ports(ports, width);
    }
  }

  void place_bands() {
    const int count = layers_.rows.size();
    std::vector<double> gaps(count);  // Below each layer, without the arrows.
    for (std::size_t i = 0; i < layers_.segments.size(); ++i) {
      const Segment& segment = layers_.segments[i];
      double& gap = gaps[vertex(segment.upper).layer];
      gap = std::max(
          gap, segment.net == kNoNet ? kTurnReach : gap_for(std::abs(end_of(i) - start_of(i))));
    }
    tops_.reserve(count);
    bottoms_.reserve(count);
    double y = 0;
    for (int layer = 0; layer < count; ++layer) {
      double length = 0;
      bool has_box = false;
      for (const int index : layers_.rows[layer]) {
        length = std::max<double>(length, vertex(index).length);
        has_box = has_box || vertex(index).is_box();
      }
      if (has_box && y > 0) y += kArrowLength;
      tops_.push_back(y);
      bottoms_.push_back(y + std::ceil(length));
      y = bottoms_.back() + (layer == 0 ? gaps[0] : std::max(gaps[layer], 2 * kLeastGap));
    }
  }

  int add_wire(Wire::Course course, Point from, Point to, int net) {
    layout_.wires.push_back(Wire{.from = from, .to = to, .net = net, .course = course});
    return static_cast<int>(layout_.wires.size()) - 1;
  }

  // Lengthens the wire `run` if it is a line that ends at `from`.
  int add_line(int run, Point from, double to_y, int net) {
    if (run >= 0) {
      Wire& wire = layout_.wires[run];
      if (wire.course == Wire::Course::Straight && wire.to == from && wire.target == kNoBox &&
          to_y - wire.from.y <= kLongestRun) {
        wire.to.y = to_y;
        return run;
      }
    }
    return add_wire(Wire::Course::Straight, from, {from.x, to_y}, net);
  }

  int draw_segment(int index) {
    const Segment& segment = layers_.segments[index];
    const Vertex& upper = vertex(segment.upper);
    const Vertex& lower = vertex(segment.lower);
    const Point from{start_of(index), bottoms_[upper.layer]};
    const Point to{end_of(index), tops_[lower.layer] - (lower.is_box() ? kArrowLength : 0)};
    int run = runs_[segment.upper];
    if (upper.net == kNoNet) {
      run = add_line(-1, {from.x, foot_of(upper)}, from.y, segment.net);
    }
    if (from.x == to.x) {
      run = add_line(run, from, to.y, segment.net);
    } else {
      run = add_wire(Wire::Course::Bend, from, to, segment.net);
    }
    layout_.wires[run].target = lower.box;
    return run;
  }

  void draw_vertex(int index, int run) {
    const Vertex& at = vertex(index);
    if (at.net == kNoNet) return;
    const double y = foot_of(at);
    run = add_line(at.is_box() ? -1 : run, {x_[index], y},
                   at.loose_to ? y + at.length : bottoms_[at.layer], at.net);
    runs_[index] = run;
    if (at.loose_from) layout_.wires[run].loose_from = true;
    if (at.loose_to) layout_.wires[run].loose_to = true;
  }

  void draw_turns() {
    for (const Turn& turn : layers_.turns_below) {
      const double y = bottoms_[vertex(turn.from).layer];
      add_wire(Wire::Course::TurnBelow, {x_[turn.from], y}, {x_[turn.to], y}, turn.net);
    }
    for (std::size_t i = 0; i < layers_.turns_above.size(); ++i) {
      const Turn& turn = layers_.turns_above[i];
      const double y = tops_[vertex(turn.to).layer];
      const Point to{x_[turn.to] + ends_[layers_.segments.size() + i], y - kArrowLength};
      const int wire = add_wire(Wire::Course::TurnAbove, {x_[turn.from], y}, to, turn.net);
      layout_.wires[wire].target = turn.to;
    }
  }

  void place_boxes_and_labels() {
    layout_.boxes.reserve(sizes_.box_count());
    layout_.labels.reserve(
        std::ranges::count_if(layers_.vertices, [](const Vertex& at) { return at.labelled; }));
    for (std::size_t index = 0; index < layers_.vertices.size(); ++index) {
      const Vertex& at = layers_.vertices[index];
      const double x = x_[index];
      if (at.is_box()) {
        const Size size = sizes_.box(at.box);
        layout_.boxes.push_back(
            {x - std::floor(size.width / 2), tops_[at.layer], size.width, size.height});
      }
      if (!at.labelled) continue;
      const Size size = sizes_.label(at.net);
      const double left =
          sizes_.direction == Direction::Down ? x + kLabelOffset : x - kLabelOffset - size.width;
      layout_.labels.push_back({{left, foot_of(at) + kLabelLead, size.width, size.height}, at.net});
    }
  }

  const Sizes& sizes_;
  Layers layers_;
  const std::vector<double>& x_;
  std::vector<int> runs_;      // By vertex: the wire that leaves it.
  std::vector<float> starts_;  // By segment, from its vertex's axis; empty if no box has two nets.
  std::vector<float> ends_;    // By segment, then by turn above.
  std::vector<double> tops_;   // By layer.
  std::vector<double> bottoms_;
  Layout layout_;
};

}  // namespace

Layout route_wires(const Sizes& sizes, Layers layers, const std::vector<double>& axes) {
  return Router(sizes, std::move(layers), axes).run();
}

}  // namespace litelens::layout
