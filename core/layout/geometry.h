#pragma once

#include <algorithm>

namespace litelens::layout {

struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

struct Size {
  double width = 0;
  double height = 0;
};

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  Point centre() const { return {x + width / 2, y + height / 2}; }
  Rect grown(double by) const { return {x - by, y - by, width + 2 * by, height + 2 * by}; }

  bool contains(Point p) const { return p.x >= x && p.x <= right() && p.y >= y && p.y <= bottom(); }
  bool touches(const Rect& other) const {
    return x <= other.right() && other.x <= right() && y <= other.bottom() && other.y <= bottom();
  }
  bool operator==(const Rect&) const = default;
};

// A cubic Bézier curve.
struct Curve {
  Point from;
  Point leave;
  Point arrive;
  Point to;

  static Curve line(Point from, Point to) { return {from, from, to, to}; }
  bool is_line() const { return leave == from && arrive == to; }

  Point at(double t) const {
    const double s = 1 - t;
    const auto mix = [&](double a, double b, double c, double d) {
      return s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d;
    };
    return {mix(from.x, leave.x, arrive.x, to.x), mix(from.y, leave.y, arrive.y, to.y)};
  }

  Rect bounds() const {
    const auto [left, right] = std::minmax({from.x, leave.x, arrive.x, to.x});
    const auto [top, bottom] = std::minmax({from.y, leave.y, arrive.y, to.y});
    return {left, top, right - left, bottom - top};
  }
};

}  // namespace litelens::layout
