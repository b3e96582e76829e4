#include <algorithm>

#include "core/kernels/activation.h"
#include "core/kernels/layer_shapes.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/neural/neural_kernels.h"
#include "core/kernels/product/product.h"
#include "core/kernels/support/strided.h"
#include "core/kernels/window.h"

namespace litelens {
namespace {

// The filter as H×W×out×in, so that a patch's rows are laid out as the output's are.
struct PatchWeights : PackedWeights {
  explicit PatchWeights(const Array& filter) {
    Array by_tap(Type::Float32);
    kernels::emit_view(filter, kernels::View(filter.shape()).permute(Shape{1, 2, 0, 3}), by_tap);
    pack({by_tap.values<float>().data(), static_cast<std::size_t>(filter.dim(3)),
          static_cast<std::size_t>(filter.size() / filter.dim(3))});
  }
};

// Each input pixel times the filter gives a patch of output; the patches overlap and add up.
class FloatTransposeConvolution : public Kernel {
 public:
  explicit FloatTransposeConvolution(Node& /*node*/) {}

  void run(Node& node) override {
    const Shape shape = kernels::transposed_convolution_shape(node);
    const Array& filter = node.input(1);
    const Array& in = node.input(2);
    const std::span<float> out = node.output().allocate<float>(shape);
    if (out.empty()) return;
    // The padding is that of the convolution that leads from the output back to the input.
    const Window2d window = window_2d(node, node.output(), filter.dim(1), filter.dim(2));
    const std::int64_t channels = shape[3];
    const float* bias = float_bias(node, 3, channels);
    std::ranges::fill(out, 0.0F);
    if (!weights_ || !node.is_constant(1)) {
      weights_ = node.prepared<PatchWeights>(node.is_constant(1), filter);
    }

    const std::size_t patch = weights_->outputs();
    Array scratch = node.output().scratch(Type::Float32);
    float* patches = scratch.allocate<float>({in.dim(2), static_cast<std::int64_t>(patch)}).data();
    const float* row = in.values<float>().data();
    for (std::int64_t image = 0; image < in.dim(0) && in.size() > 0; ++image) {
      for (std::int64_t y = 0; y < in.dim(1); ++y, row += in.dim(2) * in.dim(3)) {
        multiply(strided_rows(row, in.dim(2), in.dim(3)), *weights_, {patches, patch});
        add_patches(window, y, in.dim(2), channels, patches,
                    &out[image * shape[1] * shape[2] * channels]);
      }
    }
    for (std::size_t at = 0; bias != nullptr && at < out.size(); at += channels) {
      simd::accumulate({bias, static_cast<std::size_t>(channels)}, &out[at]);
    }
    const auto [min, max] = saturating_clamp(node);
    simd::clamp(out, min, max, out.data());
  }

 private:
  static void add_patches(const Window2d& window, std::int64_t y, std::int64_t width,
                          std::int64_t channels, const float* patches, float* image) {
    const auto& [rows, columns] = window;
    for (std::int64_t x = 0; x < width; ++x) {
      const std::int64_t left = x * columns.stride - columns.pad_before;
      const std::int64_t begin = std::max<std::int64_t>(0, left);
      const std::int64_t end = std::min(columns.input, left + columns.size);
      for (std::int64_t tap = 0; tap < rows.size; ++tap, patches += columns.size * channels) {
        const std::int64_t out_y = y * rows.stride - rows.pad_before + tap;
        if (out_y < 0 || out_y >= rows.input || begin >= end) continue;
        simd::accumulate({patches + (begin - left) * channels,
                          static_cast<std::size_t>((end - begin) * channels)},
                         image + (out_y * columns.input + begin) * channels);
      }
    }
  }

  std::shared_ptr<const PatchWeights> weights_;
};

}  // namespace

void add_transpose_convolution_kernel(Registry& registry) {
  registry.add(Op::TRANSPOSE_CONV,
               {stateful<FloatTransposeConvolution>(), Domain::Plain, float_inputs({1, 2, 3})});
}

}  // namespace litelens
