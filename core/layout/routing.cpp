#include <algorithm>
#include <cmath>
#include <limits>

#include "core/layout/phases.h"

namespace litelens::layout {
namespace {

constexpr double kLeastGap = 6;
constexpr double kPortInset = 7;
constexpr double kLeastPortPitch = 7;
constexpr double kPortPitch = 11;
constexpr double kTurnReach = 22;
constexpr double kLongestRun = 1024;  // Short pieces keep the search for visible ones short.

// A wire that moves far sideways needs a deeper gap to stay a readable curve.
double gap_for(double run) {
  return run < 1 ? kLeastGap : std::round(std::min(4 + 2.4 * std::sqrt(run), 160.0));
}

// Where a wire meets the edge of a box.
struct Port {
  double wanted;
  double* x;
};

// Keeps the order of the wires, and lets one that comes straight stay straight.
void spread_ports(std::vector<Port>& ports, double axis, double width) {
  if (ports.size() == 1) *ports[0].x = axis;
  if (ports.size() <= 1) return;
  std::ranges::stable_sort(ports, {}, &Port::wanted);
  const auto count = std::ssize(ports);
  const double reach = std::max(0.0, std::floor(width / 2 - kPortInset));
  const auto nearest = std::ranges::min_element(
                           ports, {}, [&](const Port& p) { return std::abs(p.wanted - axis); }) -
                       ports.begin();
  const auto before = static_cast<double>(nearest);
  const auto after = static_cast<double>(count - 1 - nearest);
  const double least_pitch = std::min(kLeastPortPitch, 2 * reach / (before + after));
  const double anchor =
      std::max(axis - reach + least_pitch * before,
               std::min(ports[nearest].wanted, axis + reach - least_pitch * after));
  *ports[nearest].x = anchor;
  for (const int side : {-1, 1}) {
    double left = side < 0 ? before : after;
    const double pitch =
        std::min(kPortPitch, (reach + side * (axis - anchor)) / std::max(left, 1.0));
    for (auto i = nearest + side; i >= 0 && i < count; i += side) {
      const double inmost = side * (*ports[i - side].x - axis) + pitch;
      const double outmost = reach - pitch * --left;
      const double wanted = side * (ports[i].wanted - axis);
      *ports[i].x = axis + side * std::max(inmost, std::min(wanted, outmost));
    }
  }
}

class Router {
 public:
  Router(const Diagram& diagram, const Layers& layers, const std::vector<double>& axes)
      : diagram_(diagram), layers_(layers), x_(axes), runs_(axes.size(), -1) {}

  Layout run() {
    place_ports();
    place_bands();
    layout_.boxes.resize(diagram_.boxes.size());
    layout_.wires.reserve(layers_.segments.size() + diagram_.nets.size());
    layout_.labels.reserve(diagram_.nets.size());
    const Buckets arriving(x_.size(), [&](auto add) {
      for (int i = 0; i < std::ssize(layers_.segments); ++i) {
        if (layers_.segments[i].net != kNoNet) add(layers_.segments[i].lower, i);
      }
    });
    for (int layer = 0; layer < layers_.rows.size(); ++layer) {
      for (const int vertex : layers_.rows[layer]) {
        int run = -1;
        for (const int segment : arriving[vertex]) run = draw_segment(segment);
        draw_vertex(vertex, run);
      }
    }
    draw_turns();
    return std::move(layout_);
  }

 private:
  const Vertex& vertex(int index) const { return layers_.vertices[index]; }

  void place_ports() {
    const auto& segments = layers_.segments;
    const auto& turns = layers_.turns_above;
    const int count = static_cast<int>(segments.size());
    for (const Segment& segment : segments) {
      starts_.push_back(x_[segment.upper]);
      ends_.push_back(x_[segment.lower]);
    }
    ends_.resize(segments.size() + turns.size());
    const std::size_t boxes = diagram_.boxes.size();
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
      const double width = diagram_.boxes[box].size.width;
      ports.clear();
      for (const int i : entering[box]) {
        ports.push_back({x_[i < count ? segments[i].upper : turns[i - count].from], &ends_[i]});
      }
      spread_ports(ports, x_[box], width);
      ports.clear();
      for (const int i : leaving[box]) ports.push_back({x_[segments[i].lower], &starts_[i]});
      spread_ports(ports, x_[box], width);
    }
  }

  void place_bands() {
    const int count = layers_.rows.size();
    std::vector<double> gaps(count);  // Below each layer, without the arrows.
    for (std::size_t i = 0; i < layers_.segments.size(); ++i) {
      const Segment& segment = layers_.segments[i];
      double& gap = gaps[vertex(segment.upper).layer];
      gap = std::max(gap,
                     segment.net == kNoNet ? kTurnReach : gap_for(std::abs(ends_[i] - starts_[i])));
    }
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

  int add_wire(const Curve& curve, int net) {
    layout_.wires.push_back({.curve = curve, .net = net});
    return static_cast<int>(layout_.wires.size()) - 1;
  }

  // Lengthens the wire `run` if it is a line that ends at `from`.
  int add_line(int run, Point from, double to_y, int net) {
    if (run >= 0) {
      Wire& wire = layout_.wires[run];
      if (wire.curve.is_line() && wire.curve.to == from && wire.target == kNoBox &&
          to_y - wire.curve.from.y <= kLongestRun) {
        wire.curve = Curve::line(wire.curve.from, {from.x, to_y});
        return run;
      }
    }
    return add_wire(Curve::line(from, {from.x, to_y}), net);
  }

  int draw_segment(int index) {
    const Segment& segment = layers_.segments[index];
    const Vertex& upper = vertex(segment.upper);
    const Vertex& lower = vertex(segment.lower);
    const Point from{starts_[index], bottoms_[upper.layer]};
    const Point to{ends_[index], tops_[lower.layer] - (lower.is_box() ? kArrowLength : 0)};
    int run = runs_[segment.upper];
    if (upper.net == kNoNet) {
      run = add_line(-1, {from.x, layout_.boxes[upper.box].bottom()}, from.y, segment.net);
    }
    if (from.x == to.x) {
      run = add_line(run, from, to.y, segment.net);
    } else {
      const double reach = (to.y - from.y) * 0.62;
      run = add_wire({from, {from.x, from.y + reach}, {to.x, to.y - reach}, to}, segment.net);
    }
    layout_.wires[run].target = lower.box;
    return run;
  }

  void draw_vertex(int index, int run) {
    const Vertex& at = vertex(index);
    const double x = x_[index];
    double y = tops_[at.layer];
    if (at.is_box()) {
      const Size size = diagram_.boxes[at.box].size;
      layout_.boxes[at.box] = {x - std::floor(size.width / 2), y, size.width, size.height};
      y += size.height;
    }
    if (at.net == kNoNet) return;
    if (at.loose_from) y = bottoms_[at.layer] - at.length;
    run = add_line(at.is_box() ? -1 : run, {x, y}, at.loose_to ? y + at.length : bottoms_[at.layer],
                   at.net);
    runs_[index] = run;
    layout_.wires[run].loose_from |= at.loose_from;
    layout_.wires[run].loose_to |= at.loose_to;
    if (at.labelled) {
      const Size size = diagram_.nets[at.net].label;
      const double left =
          diagram_.direction == Direction::Down ? x + kLabelOffset : x - kLabelOffset - size.width;
      layout_.labels.push_back({{left, y + kLabelLead, size.width, size.height}, at.net});
    }
  }

  void draw_turns() {
    for (const Turn& turn : layers_.turns_below) {
      const double y = bottoms_[vertex(turn.from).layer];
      const double a = x_[turn.from];
      const double b = x_[turn.to];
      add_wire({{a, y}, {a, y + kTurnReach}, {b, y + kTurnReach}, {b, y}}, turn.net);
    }
    for (std::size_t i = 0; i < layers_.turns_above.size(); ++i) {
      const Turn& turn = layers_.turns_above[i];
      const double y = tops_[vertex(turn.to).layer];
      const double apex = y - kArrowLength - kTurnReach;
      const double a = x_[turn.from];
      const double b = ends_[layers_.segments.size() + i];
      const int wire = add_wire({{a, y}, {a, apex}, {b, apex}, {b, y - kArrowLength}}, turn.net);
      layout_.wires[wire].target = turn.to;
    }
  }

  const Diagram& diagram_;
  const Layers& layers_;
  const std::vector<double>& x_;
  std::vector<int> runs_;       // By vertex: the wire that leaves it.
  std::vector<double> starts_;  // By segment.
  std::vector<double> ends_;    // By segment, then by turn above.
  std::vector<double> tops_;    // By layer.
  std::vector<double> bottoms_;
  Layout layout_;
};

}  // namespace

Layout route_wires(const Diagram& diagram, const Layers& layers, const std::vector<double>& axes) {
  return Router(diagram, layers, axes).run();
}

}  // namespace litelens::layout
