#include <cstring>

#include "core/kernels/layer_shapes.h"
#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/layer.h"
#include "core/kernels/window.h"

namespace litelens::quantized {
namespace {

// Windows are short, so whole blocks beat an exact copy. What spills over is overwritten next.
std::int16_t* copy_spilling(const std::int16_t* from, std::int64_t count, std::int16_t* to) {
  constexpr std::int64_t kBlock = 16;
  std::memcpy(to, from, 2 * kBlock);
  for (std::int64_t i = kBlock; i < count; i += kBlock) std::memcpy(to + i, from + i, 2 * kBlock);
  return to + count;
}

// One group's channels of an NHWC input.
struct GroupImage {
  const std::int16_t* steps;
  Window2d window;
  std::int64_t channels;
  std::int64_t group_channels;

  // Writes the values under each output pixel's window as one row.
  void gather(std::int64_t first_pixel, std::int64_t pixels, std::int16_t* to) const {
    std::int64_t x = first_pixel % window.columns.output;
    std::int64_t y = first_pixel / window.columns.output % window.rows.output;
    std::int64_t image = first_pixel / window.columns.output / window.rows.output;
    const auto& [rows, columns] = window;
    while (pixels > 0) {
      const std::int64_t top = y * rows.stride - rows.pad_before;
      const std::int64_t left = x * columns.stride - columns.pad_before;
      const std::int64_t count = std::min({pixels, columns.output - x, plain_windows(top, left)});
      to = count > 0 ? gather_plain_windows(image, top, left, count, to)
                     : gather_window(image, top, left, to);
      pixels -= std::max<std::int64_t>(count, 1);
      x += std::max<std::int64_t>(count, 1);
      if (x < columns.output) continue;
      x = 0;
      if (++y < rows.output) continue;
      y = 0;
      ++image;
    }
  }

  // How many windows from here on lie inside the image, each of their rows in one piece.
  std::int64_t plain_windows(std::int64_t top, std::int64_t left) const {
    const auto& [rows, columns] = window;
    const std::int64_t slack = columns.input - left - columns.size;
    if (columns.dilation != 1 || channels != group_channels || left < 0 || slack < 0 || top < 0 ||
        top + (rows.size - 1) * rows.dilation >= rows.input) {
      return 0;
    }
    return slack / columns.stride + 1;
  }

  std::int16_t* gather_plain_windows(std::int64_t image, std::int64_t top, std::int64_t left,
                                     std::int64_t count, std::int16_t* to) const {
    const auto [rows, columns] = window;
    const std::int64_t length = columns.size * channels;
    const std::int64_t across = columns.stride * channels;
    const std::int64_t down = rows.dilation * columns.input * channels;
    const std::int16_t* first =
        steps + ((image * rows.input + top) * columns.input + left) * channels;
    for (std::int64_t pixel = 0; pixel < count; ++pixel) {
      for (std::int64_t i = 0; i < rows.size; ++i) {
        to = copy_spilling(first + pixel * across + i * down, length, to);
      }
    }
    return to;
  }

  std::int16_t* gather_window(std::int64_t image, std::int64_t top, std::int64_t left,
                              std::int16_t* to) const {
    const auto& [rows, columns] = window;
    for (std::int64_t i = 0, y = top; i < rows.size; ++i, y += rows.dilation) {
      if (y < 0 || y >= rows.input) {
        to = std::fill_n(to, columns.size * group_channels, 0);
        continue;
      }
      const std::int16_t* row = steps + (image * rows.input + y) * columns.input * channels;
      for (std::int64_t j = 0, x = left; j < columns.size; ++j, x += columns.dilation) {
        to = x < 0 || x >= columns.input ? std::fill_n(to, group_channels, 0)
                                         : copy_spilling(row + x * channels, group_channels, to);
      }
    }
    return to;
  }
};

class Convolution : public Kernel {
 public:
  explicit Convolution(Node& node)
      : layer_(node, {}, kernels::convolution_shape(node)), input_channels_(node.input(0).dim(-1)) {
    const Array& filter = node.input(1);
    const std::int64_t groups = input_channels_ / filter.dim(3);
    const std::int64_t units = filter.dim(0) / groups;
    const std::int64_t depth = filter.size() / filter.dim(0);
    for (std::int64_t group = 0; group < groups; ++group) {
      groups_.emplace_back(layer_.weights(), MatrixLayout{units, depth, group * units * depth});
    }
  }

  void run(Node& node) override {
    const Array& input = node.input(0);
    const Array& filter = node.input(1);
    require_rank(input, 4, "the input");
    require(input.dim(3) == input_channels_, "the input has {} channels, where the filter takes {}",
            input.dim(3), input_channels_);
    const Window2d window = window_2d(node, input, filter.dim(1), filter.dim(2));
    const std::int64_t channels = layer_.channels();
    const Steps steps = layer_.begin(
        node, {input.dim(0), window.rows.output, window.columns.output, channels}, input.dim(0));

    const std::int64_t depth = groups_[0].depth();
    const bool pointwise =
        depth == filter.dim(3) && window.rows.stride == 1 && window.columns.stride == 1;
    const std::int64_t pixels = node.output().size() / channels;
    const std::int64_t block = std::min(pixels, rows_per_block(channels));
    Steps patches;
    std::int16_t* patch = pointwise ? nullptr : allocate_steps(patches, input, block * depth);
    for (std::int64_t first = 0; first < pixels; first += block) {
      node.host->check_stop();
      const std::int64_t count = std::min(block, pixels - first);
      layer_.sums().resize(count * channels);
      for (std::int64_t group = 0; group < std::ssize(groups_); ++group) {
        const GroupImage image{steps.data + group * filter.dim(3), window, input_channels_,
                               filter.dim(3)};
        ProductRows rows{.in = patch, .in_stride = depth, .count = count, .out_stride = channels};
        if (pointwise) {
          rows.in = image.steps + first * input_channels_;
          rows.in_stride = input_channels_;
        } else {
          image.gather(first, count, patch);
        }
        layer_.sums().multiply(groups_[group], rows, group * groups_[group].units());
      }
      layer_.write(steps, first, count);
    }
  }

 private:
  Layer layer_;
  std::int64_t input_channels_;
  std::vector<PackedMatrix> groups_;
};

}  // namespace

void add_convolution(Registry& registry) {
  registry.add(Op::CONV_2D, for_layer(packing(stateful<Convolution>(), {1, 2})));
}

}  // namespace litelens::quantized
