#include "core/kernels/broadcast.h"

#include <span>

#include "core/base/error.h"

namespace litelens {
namespace {

std::int64_t size_from_end(const Shape& shape, std::size_t back) {
  return back < shape.size() ? shape[shape.size() - 1 - back] : 1;
}

struct BroadcastAxis {
  std::int64_t size;
  std::int64_t a_stride;
  std::int64_t b_stride;
  std::int64_t position = 0;
};

// Innermost first, with neighbours merged where both operands cross them alike.
std::vector<BroadcastAxis> merged_broadcast_axes(const Shape& a, const Shape& b, const Shape& out) {
  std::vector<BroadcastAxis> axes;
  std::int64_t a_stride = 1;
  std::int64_t b_stride = 1;
  for (std::size_t back = 0; back < out.size(); ++back) {
    const std::int64_t size = size_from_end(out, back);
    if (size == 1) continue;
    const bool a_moves = size_from_end(a, back) != 1;
    const bool b_moves = size_from_end(b, back) != 1;
    if (!axes.empty() && (axes.back().a_stride != 0) == a_moves &&
        (axes.back().b_stride != 0) == b_moves) {
      axes.back().size *= size;
    } else {
      axes.push_back({size, a_moves ? a_stride : 0, b_moves ? b_stride : 0});
    }
    a_stride *= a_moves ? size : 1;
    b_stride *= b_moves ? size : 1;
  }
  if (axes.empty()) axes.push_back({1, 1, 1});
  return axes;
}

}  // namespace

Shape broadcast_shape(const Shape& a, const Shape& b) {
  Shape out(std::max(a.size(), b.size()));
  for (std::size_t back = 0; back < out.size(); ++back) {
    const std::int64_t x = size_from_end(a, back);
    const std::int64_t y = size_from_end(b, back);
    if (x != y && x != 1 && y != 1) {
      fail("the shapes {} and {} do not broadcast", shape_text(a), shape_text(b));
    }
    out[out.size() - 1 - back] = x == 1 ? y : x;
  }
  return out;
}

void for_each_broadcast_run(const Shape& a, const Shape& b,
                            const std::function<void(const BroadcastRun&)>& visit) {
  const Shape out = broadcast_shape(a, b);
  const std::int64_t total = element_count(out).value_or(0);
  if (total == 0) return;
  std::vector<BroadcastAxis> axes = merged_broadcast_axes(a, b, out);
  BroadcastRun run{.count = axes[0].size, .a_step = axes[0].a_stride, .b_step = axes[0].b_stride};
  for (; run.out < total; run.out += run.count) {
    visit(run);
    for (BroadcastAxis& axis : std::span(axes).subspan(1)) {
      run.a += axis.a_stride;
      run.b += axis.b_stride;
      if (++axis.position < axis.size) break;
      run.a -= axis.a_stride * axis.size;
      run.b -= axis.b_stride * axis.size;
      axis.position = 0;
    }
  }
}

}  // namespace litelens
