#include <algorithm>

#include "core/kernels/activation.h"
#include "core/kernels/families.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/product/product.h"
#include "core/kernels/spatial/volume.h"
#include "core/kernels/support/entries.h"

namespace litelens::kernels {
namespace {

// `volume` is the shape that the window slides over: a transposed convolution's output.
VolumeWindow conv3d_window(const Node& node, const Shape& volume, const Array& filter) {
  constexpr std::array kStrides{"stride_d", "stride_h", "stride_w"};
  constexpr std::array kDilations{"dilation_d_factor", "dilation_h_factor", "dilation_w_factor"};
  require_rank(filter, 5, "the filter");
  VolumeWindow window;
  for (int i = 0; i < 3; ++i) {
    window.axes[i] =
        window_axis(volume[i + 1], filter.dim(i), node.option(kStrides[i]).integer(),
                    node.option(kDilations[i]).integer(), node.option("padding").integer() == 0);
  }
  return window;
}

void clamp_result(const Node& node, std::span<float> values) {
  const Clamp bounds = saturating_clamp(node);
  simd::clamp(values, bounds.min, bounds.max, values.data());
}

// Patches for a few positions at a time, times the filter as a matrix.
void run_conv3d(Node& node) {
  constexpr std::int64_t kPositionsAtOnce = 96;
  const Array& in = node.input(0);
  const Array& filter = node.input(1);
  require_rank(in, 5, "the input");
  const VolumeWindow window = conv3d_window(node, in.shape(), filter);
  const std::int64_t depth = in.dim(4);
  const std::int64_t channels = filter.dim(4);
  require(depth > 0 && filter.dim(3) == depth, "the input has {} channels, but the filter takes {}",
          depth, filter.dim(3));
  node.output().announce(window.output_shape(in.dim(0), channels));
  const float* bias = optional_floats(node, 2, channels, "the bias");
  const auto out = node.output().allocate<float>(window.output_shape(in.dim(0), channels));
  if (out.empty()) return;
  const std::int64_t positions = std::ssize(out) / channels;
  const std::int64_t patch = window.taps() * depth;
  Array scratch = node.output().scratch(Type::Float32);
  float* patches = scratch.allocate<float>({kPositionsAtOnce, patch}).data();
  const PackedWeights weights({filter.values<float>().data(), static_cast<std::size_t>(patch),
                               static_cast<std::size_t>(channels), true, bias});
  for (std::int64_t first = 0; first < positions; first += kPositionsAtOnce) {
    node.host->check_stop();
    const std::int64_t count = std::min(kPositionsAtOnce, positions - first);
    copy_patches(window, in.values<float>().data(), depth, first, count, patches);
    multiply(strided_rows(patches, count, patch), weights,
             {&out[first * channels], weights.outputs(), saturating_clamp(node)});
  }
}

void run_conv3d_transpose(Node& node) {
  const Shape shape = integers_of(node.input(0), 5, "the output shape");
  const Array& filter = node.input(1);
  node.output().announce(shape);
  const VolumeWindow window = conv3d_window(node, shape, filter);
  require_shape(node.input(2), window.output_shape(shape[0], filter.dim(4)), "the input");
  require(filter.dim(3) == shape[4], "the output has {} channels, but the filter gives {}",
          shape[4], filter.dim(3));
  const float* bias = optional_floats(node, 3, shape[4], "the bias");
  const std::span<float> out = node.output().allocate<float>(shape);
  convolve_transposed(node, window, node.input(2), filter, bias, out);
  clamp_result(node, out);
}

}  // namespace

void add_conv3d_kernels(Registry& registry) {
  registry.add(Op::CONV_3D, floating(stateless(run_conv3d), {0, 1}));
  registry.add(Op::CONV_3D_TRANSPOSE, floating(stateless(run_conv3d_transpose), {1, 2}));
}

}  // namespace litelens::kernels
