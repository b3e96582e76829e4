#include "core/kernels/spatial/volume.h"

#include <algorithm>

#include "core/base/checked.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/product/product.h"

namespace litelens::kernels {
namespace {

// The taps [first, end) along one axis lie inside the input; tap 0 would be at `origin`.
struct TapRange {
  std::int64_t origin = 0;
  std::int64_t first = 0;
  std::int64_t end = 0;
};

TapRange tap_range(const WindowAxis& axis, std::int64_t output) {
  const std::int64_t origin = output * axis.stride - axis.pad_before;
  const auto taps_below = [&](std::int64_t bound) {
    return std::min(axis.size, ceil_div(std::max<std::int64_t>(bound - origin, 0), axis.dilation));
  };
  return {origin, taps_below(0), taps_below(axis.input)};
}

}  // namespace

void VolumeWindow::find_taps(std::int64_t output, std::vector<Tap>& found) const {
  std::array<TapRange, 3> ranges;
  for (int axis = 2; axis >= 0; --axis) {
    ranges[axis] = tap_range(axes[axis], output % axes[axis].output);
    output /= axes[axis].output;
  }
  const auto step_into = [&](Tap outer, int axis, std::int64_t tap) {
    return Tap{outer.number * axes[axis].size + tap,
               outer.input * axes[axis].input + ranges[axis].origin + tap * axes[axis].dilation};
  };
  found.clear();
  for (std::int64_t z = ranges[0].first; z < ranges[0].end; ++z) {
    for (std::int64_t y = ranges[1].first; y < ranges[1].end; ++y) {
      const Tap row = step_into(step_into({0, output}, 0, z), 1, y);
      for (std::int64_t x = ranges[2].first; x < ranges[2].end; ++x) {
        found.push_back(step_into(row, 2, x));
      }
    }
  }
}

void copy_patches(const VolumeWindow& window, const float* in, std::int64_t channels,
                  std::int64_t first, std::int64_t count, float* patches) {
  const std::int64_t size = window.taps();
  std::vector<VolumeWindow::Tap> taps;
  for (std::int64_t i = 0; i < count; ++i, patches += size * channels) {
    window.find_taps(first + i, taps);
    if (std::ssize(taps) < size) std::fill_n(patches, size * channels, 0.0F);
    for (const auto [number, input] : taps) {
      std::copy_n(in + input * channels, channels, patches + number * channels);
    }
  }
}

void convolve_transposed(const Node& node, const VolumeWindow& window, const Array& in,
                         const Array& filter, const float* bias, std::span<float> out) {
  constexpr std::int64_t kPositionsAtOnce = 64;
  if (out.empty()) return;
  const std::int64_t depth = in.dim(-1);
  const std::int64_t channels = filter.dim(-2);
  for (std::int64_t start = 0; start < std::ssize(out); start += channels) {
    for (std::int64_t c = 0; c < channels; ++c) out[start + c] = bias != nullptr ? bias[c] : 0;
  }
  if (in.size() == 0) return;
  const std::int64_t positions = in.size() / depth;
  const std::int64_t spread = window.taps() * channels;
  Array scratch = node.output().scratch(Type::Float32);
  float* products = scratch.allocate<float>({kPositionsAtOnce, spread}).data();
  const PackedWeights weights({filter.values<float>().data(), static_cast<std::size_t>(depth),
                               static_cast<std::size_t>(spread)});
  std::vector<VolumeWindow::Tap> taps;
  for (std::int64_t first = 0; first < positions; first += kPositionsAtOnce) {
    node.host->check_stop();
    const std::int64_t count = std::min(kPositionsAtOnce, positions - first);
    multiply(strided_rows(in.values<float>().data() + first * depth, count, depth), weights,
             {products, weights.outputs()});
    for (std::int64_t i = 0; i < count; ++i) {
      window.find_taps(first + i, taps);
      for (const auto [number, place] : taps) {
        simd::accumulate(std::span(products + i * spread + number * channels, channels),
                         out.data() + place * channels);
      }
    }
  }
}

}  // namespace litelens::kernels
