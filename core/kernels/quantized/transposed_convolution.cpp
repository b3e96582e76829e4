#include "core/base/checked.h"
#include "core/kernels/layer_shapes.h"
#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/layer.h"
#include "core/kernels/window.h"

namespace litelens::quantized {
namespace {

// Each tap of the filter is a matrix, which takes a row of input pixels to every stride-th pixel of
// an output row.
class TransposedConvolution : public Kernel {
 public:
  explicit TransposedConvolution(Node& node)
      : layer_(node, {.input = 2, .bias = 3}, kernels::transposed_convolution_shape(node)) {
    const Array& filter = node.input(1);
    const std::int64_t taps = filter.dim(1) * filter.dim(2);
    const std::int64_t depth = filter.dim(3);
    for (std::int64_t tap = 0; tap < taps; ++tap) {
      taps_.emplace_back(layer_.weights(),
                         MatrixLayout{filter.dim(0), depth, tap * depth, taps * depth});
    }
  }

  void run(Node& node) override {
    const Array& filter = node.input(1);
    const Array& input = node.input(2);
    const Shape shape = kernels::transposed_convolution_shape(node);
    const Steps steps = layer_.begin(node, shape, shape[0]);
    if (node.output().size() == 0) return;
    require(input.size() > 0, "the input is empty");

    // The padding is that of the convolution which leads back from the output.
    const auto [rows, columns] = window_2d(node, node.output(), filter.dim(1), filter.dim(2));
    for (std::int64_t row = 0; row < shape[0] * shape[1]; ++row) {
      node.host->check_stop();
      layer_.sums().resize(shape[2] * shape[3]);
      layer_.sums().clear();
      for (std::int64_t i = 0; i < rows.size; ++i) {
        const std::int64_t strided = row % shape[1] + rows.pad_before - i;
        if (strided < 0 || strided % rows.stride != 0) continue;
        const std::int64_t y = strided / rows.stride;
        if (y >= input.dim(1)) continue;
        const std::int64_t input_row = row / shape[1] * input.dim(1) + y;
        add_row(steps.data + input_row * input.dim(2) * input.dim(3), input.dim(2), columns,
                &taps_[i * columns.size]);
      }
      layer_.write(steps, row * shape[2], shape[2]);
    }
  }

 private:
  void add_row(const std::int16_t* pixels, std::int64_t width, const WindowAxis& columns,
               const PackedMatrix* taps) {
    const std::int64_t depth = taps->depth();
    const std::int64_t channels = taps->units();
    for (std::int64_t j = 0; j < columns.size; ++j) {
      const std::int64_t offset = j - columns.pad_before;
      const auto pixels_before = [&](std::int64_t x) {
        return std::min(ceil_div(std::max<std::int64_t>(x - offset, 0), columns.stride), width);
      };
      const std::int64_t first = pixels_before(0);
      const std::int64_t count = pixels_before(columns.input) - first;
      if (count == 0) continue;
      layer_.sums().multiply(
          taps[j], {pixels + first * depth, depth, count, nullptr, columns.stride * channels, true},
          (first * columns.stride + offset) * channels);
    }
  }

  Layer layer_;
  std::vector<PackedMatrix> taps_;
};

}  // namespace

void add_transposed_convolution(Registry& registry) {
  registry.add(Op::TRANSPOSE_CONV,
               for_layer(packing(stateful<TransposedConvolution>(), {1, 3}), 2));
}

}  // namespace litelens::quantized
