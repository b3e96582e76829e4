#include <algorithm>
#include <cmath>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// Maps the output's rows or columns to the input's, in float32 as the runtime does.
struct ResizeAxis {
  ResizeAxis(const Node& node, int axis)
      : input(node.input(0).dim(axis)),
        output(node.output().dim(axis)),
        corners(node.option("align_corners").flag()),
        half(node.option("half_pixel_centers").flag() ? 0.5F : 0.0F) {
    const std::int64_t ends = corners && output > 1 ? 1 : 0;
    scale = static_cast<float>(input - ends) / static_cast<float>(output - ends);
  }

  float centre(std::int64_t position) const {
    return (static_cast<float>(position) + half) * scale;
  }
  std::int64_t inside(float position) const {
    return std::clamp<std::int64_t>(static_cast<std::int64_t>(position), 0, input - 1);
  }

  std::int64_t input;
  std::int64_t output;
  bool corners;
  float half;
  float scale;
};

std::span<std::byte> allocate_resized(Node& node) {
  const Array& in = node.input(0);
  require_rank(in, 4, "the input");
  require_same_type(in, node.output());
  const auto size = integers_of(node.input(1), 2, "the new size");
  require(size[0] > 0 && size[1] > 0 && in.dim(1) > 0 && in.dim(2) > 0,
          "it cannot resize {}×{} to {}×{}", in.dim(1), in.dim(2), size[0], size[1]);
  return node.output().allocate_bytes({in.dim(0), size[0], size[1], in.dim(3)});
}

std::vector<std::int64_t> nearest_sources(const ResizeAxis& axis) {
  std::vector<std::int64_t> sources(axis.output);
  for (std::int64_t i = 0; i < axis.output; ++i) {
    sources[i] = axis.inside(axis.corners ? std::round(axis.centre(i)) : axis.centre(i));
  }
  return sources;
}

void run_resize_nearest(Node& node) {
  std::byte* to = allocate_resized(node).data();
  if (node.output().size() == 0) return;
  const Array& in = node.input(0);
  const auto rows = nearest_sources({node, 1});
  const auto columns = nearest_sources({node, 2});
  const std::int64_t pixel = in.dim(3) * width_of(in);
  for (std::int64_t image = 0; image < in.dim(0); ++image) {
    for (std::size_t y = 0; y < rows.size(); ++y) {
      const std::int64_t row = image * in.dim(1) + rows[y];
      to = y > 0 && rows[y] == rows[y - 1]
               ? std::copy(to - std::ssize(columns) * pixel, to, to)
               : copy_rows(in.bytes().data() + row * in.dim(2) * pixel, columns, pixel, to);
    }
  }
}

struct LinearTap {
  std::int64_t low = 0;
  std::int64_t high = 0;
  float weight = 0;  // Of `high`.
};

std::vector<LinearTap> linear_taps(const ResizeAxis& axis) {
  std::vector<LinearTap> taps(axis.output);
  for (std::int64_t i = 0; i < axis.output; ++i) {
    const float source = axis.centre(i) - axis.half;
    const std::int64_t low = axis.inside(std::floor(source));
    const std::int64_t high = axis.inside(std::ceil(source));
    taps[i] = {low, high, low == high ? 0 : source - static_cast<float>(low)};
  }
  return taps;
}

void blend_linear(const float* __restrict a, const float* __restrict b, float weight,
                  std::int64_t count, float* __restrict out) {
  for (std::int64_t i = 0; i < count; ++i) out[i] = a[i] * (1 - weight) + b[i] * weight;
}

// Input rows are stretched once each, and output rows are blends of two of them.
void run_resize_bilinear(Node& node) {
  const Array& in = node.input(0);
  auto* to = reinterpret_cast<float*>(allocate_resized(node).data());
  const float* pixels = in.values<float>().data();
  if (node.output().size() == 0) return;
  const auto rows = linear_taps({node, 1});
  const auto columns = linear_taps({node, 2});
  const std::int64_t depth = in.dim(3);
  const std::int64_t row_size = std::ssize(columns) * depth;
  Array cache = node.output().scratch(Type::Float32);
  float* cached = cache.allocate<float>({2, row_size}).data();
  std::array<std::int64_t, 2> cached_rows{-1, -1};
  // The two rows of a blend are the same or neighbours, so they never compete for a slot.
  const auto stretched = [&](std::int64_t row) {
    float* slot = cached + row % 2 * row_size;
    if (std::exchange(cached_rows[row % 2], row) == row) return slot;
    const float* source = pixels + row * in.dim(2) * depth;
    float* pixel = slot;
    for (const LinearTap& tap : columns) {
      blend_linear(source + tap.low * depth, source + tap.high * depth, tap.weight, depth, pixel);
      pixel += depth;
    }
    return slot;
  };
  for (std::int64_t top = 0; top < in.dim(0) * in.dim(1); top += in.dim(1)) {
    for (const LinearTap& tap : rows) {
      blend_linear(stretched(top + tap.low), stretched(top + tap.high), tap.weight, row_size, to);
      to += row_size;
    }
  }
}

struct CubicTap {
  std::array<std::int64_t, 4> sources{};
  std::array<float, 4> weights{};
};

// TensorFlow rounds positions to 1/1024. With half-pixel centres it has another curve, and leaves
// out pixels past the edge instead of repeating the last.
CubicTap cubic_tap(const ResizeAxis& axis, std::int64_t position) {
  const float a = axis.half > 0 ? -0.5F : -0.75F;
  const float source = axis.centre(position) - axis.half;
  const float base = std::floor(source);
  const float fraction = std::rint((source - base) * 1024) / 1024;
  CubicTap tap;
  float total = 0;
  for (int k = 0; k < 4; ++k) {
    const auto step = static_cast<float>(k - 1);
    const float x = std::abs(step - fraction);
    tap.sources[k] = axis.inside(base + step);
    if (axis.half > 0 && static_cast<float>(tap.sources[k]) != base + step) continue;
    tap.weights[k] = x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (((x - 5) * x + 8) * x - 4);
    total += tap.weights[k];
  }
  for (float& weight : tap.weights) weight /= total;
  return tap;
}

void stretch_cubic(const ResizeAxis& axis, const float* in, AxisSplit split, float* out) {
  for (std::int64_t i = 0; i < axis.output; ++i) {
    const auto [at, w] = cubic_tap(axis, i);
    for (std::int64_t o = 0; o < split.outer; ++o) {
      const float* from = in + o * axis.input * split.inner;
      float* __restrict to = out + (o * axis.output + i) * split.inner;
      for (std::int64_t k = 0; k < split.inner; ++k) {
        to[k] = from[at[0] * split.inner + k] * w[0] + from[at[1] * split.inner + k] * w[1] +
                from[at[2] * split.inner + k] * w[2] + from[at[3] * split.inner + k] * w[3];
      }
    }
  }
}

void run_resize_bicubic(Node& node) {
  const Array& in = node.input(0);
  const float* pixels = in.values<float>().data();
  auto* out = reinterpret_cast<float*>(allocate_resized(node).data());
  if (node.output().size() == 0) return;
  Array wide = node.output().scratch(Type::Float32);
  float* rows =
      wide.allocate<float>({in.dim(0), in.dim(1), node.output().dim(2), in.dim(3)}).data();
  stretch_cubic({node, 2}, pixels, split_at(in.shape(), 2), rows);
  stretch_cubic({node, 1}, rows, split_at(wide.shape(), 1), out);
}

}  // namespace

void add_resize_kernels(Registry& registry) {
  registry.add(Op::RESIZE_BILINEAR, floating(stateless(run_resize_bilinear)));
  registry.add(Op::RESIZE_NEAREST_NEIGHBOR, moving(run_resize_nearest));
  registry.add_custom("FlexResizeBicubic", floating(stateless(run_resize_bicubic)));
}

}  // namespace litelens::kernels
