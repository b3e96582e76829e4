// MediaPipe's three custom operators.
#include <algorithm>

#include "core/kernels/activation.h"
#include "core/kernels/families.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/spatial/volume.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

std::int64_t positive_option(const Node& node, std::string_view name) {
  const std::int64_t value = node.option(name).integer();
  require(value > 0, "its option {} is {}", name, value);
  return value;
}

// One axis of an operator that enlarges an image, seen from its output back to its input.
WindowAxis enlarging_axis(std::int64_t small, std::int64_t large, std::int64_t size,
                          std::int64_t stride) {
  const std::int64_t excess = plus(times(small - 1, stride), size) - large;
  return {.input = large,
          .output = small,
          .size = size,
          .stride = stride,
          .pad_before = std::max<std::int64_t>(excess, 0) / 2};
}

void run_transposed_with_bias(Node& node) {
  const Array& in = node.input(0);
  const Array& filter = node.input(1);
  require_rank(in, 4, "the input");
  require_rank(filter, 4, "the filter");
  require(in.size() > 0 && filter.size() > 0, "the input or the filter is empty");
  require(filter.dim(3) == in.dim(3), "the input has {} channels, but the filter takes {}",
          in.dim(3), filter.dim(3));
  const auto axis = [&](int i, std::string_view stride_name) {
    const std::int64_t stride = positive_option(node, stride_name);
    const std::int64_t size = filter.dim(i);
    const std::int64_t same = std::max<std::int64_t>(0, size - 1 - (in.dim(i) - 1) % stride);
    const std::int64_t padding = node.option("padding").integer() == 0 ? same : 0;
    return enlarging_axis(in.dim(i), plus(times(in.dim(i) - 1, stride), size) - padding, size,
                          stride);
  };
  const WindowAxis rows = axis(1, "stride_h");
  const WindowAxis columns = axis(2, "stride_w");
  const Shape shape{in.dim(0), rows.input, columns.input, filter.dim(0)};
  node.output().announce(shape);
  const float* bias = floats_of(node.input(2), filter.dim(0), "the bias");
  const std::span<float> out = node.output().allocate<float>(shape);
  Array by_tap = node.output().scratch(Type::Float32);
  emit_view(filter, View(filter.shape()).permute(Shape{1, 2, 0, 3}), by_tap);
  convolve_transposed(node, VolumeWindow::over_image(rows, columns), in, by_tap, bias, out);
}

// An index is the tap's number plus 0.1, so that it survives truncation at any precision.
void run_pool_with_argmax(Node& node) {
  const Array& in = node.input(0);
  require_rank(in, 4, "the input");
  const auto axis = [&](int i, std::string_view size, std::string_view stride) {
    return window_axis(in.dim(i), node.option(size).integer(), node.option(stride).integer(), 1,
                       node.option("padding").integer() == 0);
  };
  const WindowAxis rows = axis(1, "filter_height", "stride_h");
  const WindowAxis columns = axis(2, "filter_width", "stride_w");
  const VolumeWindow window = VolumeWindow::over_image(rows, columns);
  const std::int64_t depth = in.dim(3);
  const Shape shape{in.dim(0), rows.output, columns.output, depth};
  node.output(1).announce(shape);
  const std::span<float> values = node.output(0).allocate<float>(shape);
  const std::span<float> indices = node.output(1).allocate<float>(shape);
  std::ranges::fill(values, std::numeric_limits<float>::lowest());
  std::ranges::fill(indices, 0.1F);
  const float* pixels = in.values<float>().data();
  std::vector<VolumeWindow::Tap> taps;
  for (std::int64_t start = 0; start < std::ssize(values); start += depth) {
    node.host->check_stop();
    window.find_taps(start / depth, taps);
    for (const auto [number, input] : taps) {
      const float index = static_cast<float>(number) + 0.1F;
      for (std::int64_t c = 0; c < depth; ++c) {
        const float value = pixels[input * depth + c];
        const std::array choices{indices[start + c], index};
        indices[start + c] = choices[value > values[start + c] ? 1 : 0];
        values[start + c] = std::max(values[start + c], value);
      }
    }
  }
  const Clamp bounds = clamp_of(fused_activation(node));
  simd::clamp(values, bounds.min, bounds.max, values.data());
}

void run_unpool(Node& node) {
  const Array& in = node.input(0);
  require_rank(in, 4, "the input");
  require_shape(node.input(1), in.shape(), "the indices");
  const auto axis = [&](int i, std::string_view size_name, std::string_view stride_name) {
    const std::int64_t size = positive_option(node, size_name);
    return enlarging_axis(in.dim(i), times(in.dim(i), size), size,
                          positive_option(node, stride_name));
  };
  const WindowAxis rows = axis(1, "filter_height", "stride_h");
  const WindowAxis columns = axis(2, "filter_width", "stride_w");
  const VolumeWindow window = VolumeWindow::over_image(rows, columns);
  const std::int64_t depth = in.dim(3);
  const auto out = node.output().allocate<float>({in.dim(0), rows.input, columns.input, depth});
  if (out.empty()) return;
  std::ranges::fill(out, 0.0F);
  const std::span<const float> values = in.values<float>();
  const std::span<const float> indices = node.input(1).values<float>();
  std::vector<VolumeWindow::Tap> taps;
  std::vector<std::int64_t> places(window.taps());
  for (std::int64_t start = 0; start < in.size(); start += depth) {
    window.find_taps(start / depth, taps);
    std::ranges::fill(places, -1);
    for (const auto [number, place] : taps) places[number] = place;
    for (std::int64_t c = 0; c < depth; ++c) {
      const double index = indices[start + c];
      require(index >= 0 && index < static_cast<double>(places.size()),
              "index {} lies outside a window of {} places", index, places.size());
      const std::int64_t place = places[static_cast<std::size_t>(index)];
      if (place >= 0) out[place * depth + c] = values[start + c];
    }
  }
}

}  // namespace

void add_mediapipe_kernels(Registry& registry) {
  registry.add_custom("Convolution2DTransposeBias",
                      floating(stateless(run_transposed_with_bias), {0, 1}));
  registry.add_custom("MaxPoolingWithArgmax2D", floating(stateless(run_pool_with_argmax)));
  registry.add_custom("MaxUnpooling2D", floating(stateless(run_unpool), {0, 1}));
}

}  // namespace litelens::kernels
