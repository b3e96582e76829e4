#include "core/kernels/convolution/direct.h"

#include <algorithm>

namespace litelens {
namespace {

// A tap of so few channels is too short to pay for finding it.
constexpr std::int64_t kFirstLayerChannels = 4;

// Each output pixel's taps, in an image whose pixels are `pixel_stride` floats apart.
ProductRows patches_of(const Window2d& window, const float* image, std::int64_t pixel_stride,
                       const float* zeros) {
  const auto locate = [=](std::size_t first, std::size_t count, const float** taps) {
    const auto& [rows, columns] = window;
    auto out_y = static_cast<std::int64_t>(first) / columns.output;
    auto out_x = static_cast<std::int64_t>(first) % columns.output;
    const std::int64_t per_pixel = rows.size * columns.size;
    for (auto left = static_cast<std::int64_t>(count); left > 0; ++out_y, out_x = 0) {
      const std::int64_t across = std::min(left, columns.output - out_x);
      for (std::int64_t tap = 0; tap < per_pixel; ++tap) {
        const std::int64_t y = rows.input_at(out_y, tap / columns.size);
        const std::int64_t width = rows.has_input(y) ? columns.input : 0;
        std::int64_t x = columns.input_at(out_x, tap % columns.size);
        for (std::int64_t i = 0; i < across; ++i, x += columns.stride) {
          taps[i * per_pixel + tap] =
              x >= 0 && x < width ? image + (y * width + x) * pixel_stride : zeros;
        }
      }
      taps += across * per_pixel;
      left -= across;
    }
  };
  return {static_cast<std::size_t>(window.rows.output * window.columns.output),
          static_cast<std::size_t>(window.rows.size * window.columns.size), locate};
}

}  // namespace

DirectConvolution::DirectConvolution(const ConvolutionFilter& filter)
    : inputs_per_group_(filter.inputs_per_group) {
  const auto patch = static_cast<std::size_t>(filter.taps() * filter.inputs_per_group);
  const auto outputs = static_cast<std::size_t>(filter.outputs_per_group);
  for (std::int64_t group = 0; group < filter.groups; ++group) {
    groups_.emplace_back(
        WeightMatrix{.values = filter.values + group * outputs * patch,
                     .inputs = patch,
                     .outputs = outputs,
                     .bias = filter.bias != nullptr ? filter.bias + group * outputs : nullptr});
  }
}

void DirectConvolution::run(const ConvolutionImage& image) const {
  const std::int64_t channels = std::ssize(groups_) * inputs_per_group_;
  const WindowAxis& columns = image.window.columns;
  if (groups_.size() == 1 && channels <= kFirstLayerChannels && columns.size > 1 &&
      columns.dilation == 1) {
    return run_first_layer(image);
  }
  const std::vector<float> zeros(inputs_per_group_);
  const std::size_t outputs = groups_[0].outputs();
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    multiply(
        patches_of(image.window, image.input + group * inputs_per_group_, channels, zeros.data()),
        groups_[group], {image.output + group * outputs, groups_.size() * outputs, image.clamp});
  }
}

// Once the image has its padding on both sides, a whole row of the filter is one long tap.
void DirectConvolution::run_first_layer(const ConvolutionImage& image) const {
  const auto& [rows, columns] = image.window;
  const std::int64_t channels = inputs_per_group_;
  const std::int64_t width = columns.pad_before + columns.input + columns.pad_after;
  const float* input = image.input;
  Array padded = image.scratch;
  if (width > columns.input) {
    float* to = padded.allocate<float>({rows.input, width, channels}).data();
    const std::int64_t length = columns.input * channels;
    input = to;
    for (std::int64_t y = 0; y < rows.input; ++y) {
      to = std::fill_n(to, columns.pad_before * channels, 0.0F);
      to = std::copy_n(image.input + y * length, length, to);
      to = std::fill_n(to, columns.pad_after * channels, 0.0F);
    }
  }
  const std::vector<float> zeros(columns.size * channels);
  const Window2d by_rows{rows,
                         {.input = width, .output = columns.output, .stride = columns.stride}};
  multiply(patches_of(by_rows, input, channels, zeros.data()), groups_[0],
           {image.output, groups_[0].outputs(), image.clamp});
}

}  // namespace litelens
