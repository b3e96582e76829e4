#include "core/kernels/neural/dense_layer.h"
#include "core/kernels/neural/neural_kernels.h"

namespace litelens {
namespace {

// CONV_2D and DEPTHWISE_CONV_2D.
class FloatConvolution : public Kernel {
 public:
  explicit FloatConvolution(Node& node)
      : depthwise_(node.op->code == Op::DEPTHWISE_CONV_2D),
        constant_(node.is_constant(1) && (!node.has_input(2) || node.is_constant(2))),
        clamp_(clamp_of(fused_activation(node))) {}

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
      packed_.emplace(window, channels, weights, bias, clamp_);
      packed_for_ = in.shape();
    }
    packed_->run(in.dim(0), input, out.data());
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
