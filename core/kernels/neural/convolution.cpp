#include <algorithm>

#include "core/kernels/math/vector_math.h"
#include "core/kernels/neural/dense_layer.h"
#include "core/kernels/neural/neural_kernels.h"

namespace litelens {
namespace {

// Adds one tap of the filter, applied to one input pixel, to one output pixel.
void add_filter_tap(const xnnpack::Convolution::Channels& channels, const float* pixel,
                    const float* filter, std::int64_t tap, std::int64_t taps,
                    std::span<float> out) {
  const std::int64_t depth = channels.inputs_per_group;
  for (std::int64_t channel = 0; channel < std::ssize(out); ++channel) {
    const float* group = pixel + channel / channels.outputs_per_group * depth;
    out[channel] += channels.depthwise ? *group * filter[tap * std::ssize(out) + channel]
                                       : simd::dot({group, static_cast<std::size_t>(depth)},
                                                   filter + (channel * taps + tap) * depth);
  }
}

// Slow, but tells NaN from infinity.
void convolve_plainly(const Node& node, const Window2d& window,
                      const xnnpack::Convolution::Channels& channels, const float* bias,
                      std::span<float> out) {
  const auto& [rows, columns] = window;
  const auto in = node.input(0).values<float>();
  const float* filter = node.input(1).values<float>().data();
  const std::int64_t inputs = channels.groups * channels.inputs_per_group;
  const std::int64_t outputs = channels.groups * channels.outputs_per_group;
  const std::int64_t taps = rows.size * columns.size;
  std::ranges::fill(out, 0.0F);
  for (std::int64_t pixel = 0; pixel * outputs < std::ssize(out); ++pixel) {
    node.host->check_stop();
    const auto result = out.subspan(pixel * outputs, outputs);
    if (bias != nullptr) std::copy_n(bias, outputs, result.begin());
    const std::int64_t image = pixel / columns.output / rows.output;
    const std::int64_t top = pixel / columns.output % rows.output * rows.stride - rows.pad_before;
    const std::int64_t left = pixel % columns.output * columns.stride - columns.pad_before;
    for (std::int64_t tap = 0; tap < taps; ++tap) {
      const std::int64_t y = top + tap / columns.size * rows.dilation;
      const std::int64_t x = left + tap % columns.size * columns.dilation;
      if (y < 0 || y >= rows.input || x < 0 || x >= columns.input) continue;
      add_filter_tap(channels, &in[((image * rows.input + y) * columns.input + x) * inputs], filter,
                     tap, taps, result);
    }
  }
}

// CONV_2D and DEPTHWISE_CONV_2D.
class FloatConvolution : public Kernel {
 public:
  explicit FloatConvolution(Node& node)
      : depthwise_(node.op->code == Op::DEPTHWISE_CONV_2D),
        constant_(node.is_constant(1) && (!node.has_input(2) || node.is_constant(2))),
        clamp_(saturating_clamp(node)) {}

  void run(Node& node) override {
    const Array& in = node.input(0);
    const Array& filter = node.input(1);
    require(filter.rank() == 4, "its filter has rank {}, not 4", filter.rank());
    const Window2d window = window_2d(node, in, filter.dim(1), filter.dim(2));
    const auto channels = channels_of(in, filter);
    const std::int64_t outputs = channels.groups * channels.outputs_per_group;
    const float* bias = float_bias(node, 2, outputs);
    const float* weights = filter.values<float>().data();
    const auto out = node.output().allocate<float>(
        {in.dim(0), window.rows.output, window.columns.output, outputs});
    if (out.empty()) return;

    const float* input = in.values<float>().data();
    if (!depthwise_ && channels.groups == 1 && is_pointwise(window.rows) &&
        is_pointwise(window.columns)) {
      return pointwise_.run({weights, in.dim(3), outputs, false, bias, constant_}, clamp_,
                            in.size() / in.dim(3), input, out.data());
    }
    if (!packed_ || !constant_ || packed_for_ != in.shape()) {
      packed_.emplace(window, channels, weights, bias);
      packed_for_ = in.shape();
    }
    packed_->run(in.dim(0), input, out.data());
    if (simd::clamp_if_finite(out, clamp_.min, clamp_.max)) return;
    convolve_plainly(node, window, channels, bias, out);
    simd::clamp(out, clamp_.min, clamp_.max, out.data());
  }

 private:
  static bool is_pointwise(const WindowAxis& axis) { return axis.size == 1 && axis.stride == 1; }

  xnnpack::Convolution::Channels channels_of(const Array& in, const Array& filter) const {
    const std::int64_t inputs = in.dim(3);
    const std::int64_t last = filter.dim(3);
    if (inputs > 0 && last > 0) {
      if (depthwise_ && filter.dim(0) == 1 && last % inputs == 0)
        return {inputs, 1, last / inputs, true};
      if (!depthwise_ && inputs % last == 0 && filter.dim(0) % (inputs / last) == 0) {
        return {inputs / last, last, filter.dim(0) / (inputs / last)};
      }
    }
    fail("a filter of {} does not fit an input of {}", shape_text(filter.shape()),
         shape_text(in.shape()));
  }

  bool depthwise_;
  bool constant_;
  Clamp clamp_;
  DenseLayer pointwise_;
  std::optional<xnnpack::Convolution> packed_;
  Shape packed_for_;
};

}  // namespace

void add_convolution_kernels(Registry& registry) {
  for (const Op code : {Op::CONV_2D, Op::DEPTHWISE_CONV_2D}) {
    registry.add(code, {stateful<FloatConvolution>(), Domain::Plain, float_inputs({0, 1, 2})});
  }
}

}  // namespace litelens
