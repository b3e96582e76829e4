#include "core/base/checked.h"
#include "core/kernels/layer_shapes.h"
#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/layer.h"
#include "core/kernels/window.h"

namespace litelens::quantized {
namespace {

// The steps with each channel repeated, so that every output channel has an input of its own.
Steps repeat_channels(const Steps& steps, const Array& input, std::int64_t times) {
  Steps repeated{.scales = steps.scales};
  std::int16_t* to = allocate_steps(repeated, input, kernels::times(input.size(), times));
  for (const std::int16_t step : std::span(steps.data, input.size())) {
    to = std::fill_n(to, times, step);
  }
  return repeated;
}

class Depthwise : public Kernel {
 public:
  explicit Depthwise(Node& node)
      : layer_(node, {.channel_axis = -1}, kernels::convolution_shape(node)) {
    const Array& filter = node.input(1);
    const std::int64_t taps = filter.dim(1) * filter.dim(2);
    const std::int64_t channels = layer_.channels();
    const auto pairs = ceil_div<std::int64_t>(taps, 2);
    taps_.resize(2 * pairs);
    weights_.resize(ceil_div(channels, kDepthwiseBlock) * kDepthwiseBlock * 2 * pairs);
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      std::int64_t magnitude = 0;
      for (std::int64_t tap = 0; tap < taps; ++tap) {
        const std::int32_t weight = layer_.weights()[tap * channels + channel];
        const std::int64_t block = channel / kDepthwiseBlock * pairs + tap / 2;
        weights_[2 * (block * kDepthwiseBlock + depthwise_slot(channel)) + tap % 2] =
            static_cast<std::int16_t>(weight);
        magnitude += std::abs(weight);
      }
      require(!layer_.sums().is_wide() || magnitude < 1 << 16,
              "a filter of {} weights is too large for sums of 16-bit activations", taps);
    }
  }

  void run(Node& node) override {
    const Array& input = node.input(0);
    const Shape shape = kernels::convolution_shape(node);
    const std::int64_t channels = layer_.channels();
    const Window2d window = window_2d(node, input, node.input(1).dim(1), node.input(1).dim(2));
    const auto& [rows, columns] = window;
    Steps steps = layer_.begin(node, shape, input.dim(0));
    if (node.output().size() == 0) return;
    if (channels != input.dim(3)) steps = repeat_channels(steps, input, channels / input.dim(3));

    zeros_.resize(columns.input * channels + kSlack);
    for (std::int64_t row = 0; row < input.dim(0) * rows.output; ++row) {
      node.host->check_stop();
      const std::int64_t image = row / rows.output;
      layer_.sums().resize(columns.output * channels);
      sum_row(steps.data + image * rows.input * columns.input * channels, window,
              row % rows.output);
      layer_.sums().widen();
      layer_.write(steps, row * columns.output, columns.output);
    }
  }

 private:
  // Pixels whose windows cross the left or right edge go one by one, and the rest in one run.
  void sum_row(const std::int16_t* image, const Window2d& window, std::int64_t output_row) {
    const auto& [rows, columns] = window;
    const std::int64_t channels = layer_.channels();
    const std::int64_t top = output_row * rows.stride - rows.pad_before;
    const std::int64_t last_inner_left = columns.input - 1 - (columns.size - 1) * columns.dilation;
    taps_.back() = zeros_.data();
    for (std::int64_t pixel = 0; pixel < columns.output;) {
      const std::int64_t left = pixel * columns.stride - columns.pad_before;
      std::int64_t count = 1;
      if (left >= 0 && left <= last_inner_left) {
        count = std::min((last_inner_left - left) / columns.stride + 1, columns.output - pixel);
      }
      auto tap = taps_.begin();
      for (std::int64_t i = 0, y = top; i < rows.size; ++i, y += rows.dilation) {
        for (std::int64_t j = 0, x = left; j < columns.size; ++j, x += columns.dilation) {
          const bool inside = y >= 0 && y < rows.input && x >= 0 && x < columns.input;
          *tap++ = inside ? image + (y * columns.input + x) * channels : zeros_.data();
        }
      }
      multiply_depthwise(
          weights_.data(),
          {taps_.data(), std::ssize(taps_) / 2, count, columns.stride * channels, channels},
          layer_.sums().narrow() + pixel * channels);
      pixel += count;
    }
  }

  Layer layer_;
  std::vector<std::int16_t> weights_;
  std::vector<const std::int16_t*> taps_;
  std::vector<std::int16_t> zeros_;  // A row of padding.
};

}  // namespace

void add_depthwise(Registry& registry) {
  registry.add(Op::DEPTHWISE_CONV_2D, for_layer(packing(stateful<Depthwise>(), {1, 2})));
}

}  // namespace litelens::quantized
