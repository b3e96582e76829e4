#include "core/kernels/activation.h"
#include "core/kernels/convolution/depthwise.h"
#include "core/kernels/convolution/direct.h"
#include "core/kernels/convolution/winograd.h"
#include "core/kernels/layer_shapes.h"
#include "core/kernels/neural/neural_kernels.h"
#include "core/kernels/product/dense_kernel.h"

namespace litelens {
namespace {

ConvolutionFilter filter_of(const Node& node) {
  const Array& in = node.input(0);
  const Array& stored = node.input(1);
  ConvolutionFilter filter{.values = stored.values<float>().data(),
                           .height = stored.dim(1),
                           .width = stored.dim(2),
                           .depthwise = node.op->code == Op::DEPTHWISE_CONV_2D};
  const std::int64_t inputs = in.dim(3);
  const std::int64_t outputs = stored.dim(filter.depthwise ? 3 : 0);
  filter.inputs_per_group = filter.depthwise ? 1 : stored.dim(3);
  filter.groups = inputs / filter.inputs_per_group;
  filter.outputs_per_group = outputs / filter.groups;
  filter.bias = float_bias(node, 2, outputs);
  return filter;
}

bool is_pointwise(const ConvolutionFilter& filter, const Window2d& window) {
  return !filter.depthwise && filter.groups == 1 && filter.taps() == 1 && window.rows.stride == 1 &&
         window.columns.stride == 1;
}

// CONV_2D and DEPTHWISE_CONV_2D.
class FloatConvolution : public DenseKernel {
 public:
  using DenseKernel::DenseKernel;

 private:
  std::optional<Product> start(Node& node) override {
    const Array& in = node.input(0);
    const Array& stored = node.input(1);
    const auto out = node.output().allocate<float>(kernels::convolution_shape(node));
    if (out.empty()) return {};
    const Window2d window = window_2d(node, in, stored.dim(1), stored.dim(2));
    const ConvolutionFilter filter = filter_of(node);
    const float* input = in.values<float>().data();
    if (is_pointwise(filter, window)) {
      const auto outputs = static_cast<std::size_t>(filter.outputs());
      return Product{
          {filter.values, static_cast<std::size_t>(filter.inputs()), outputs, false, filter.bias},
          {input, out.data(), out.size() / outputs}};
    }
    // The same weights form other groups with an input of another depth.
    if (!node.has_constant_weights() || prepared_.groups != filter.groups) {
      prepared_ = {.groups = filter.groups};
    }
    for (std::int64_t image = 0; image < in.dim(0); ++image) {
      node.host->check_stop();
      convolve(node, filter,
               {window, input + image * (in.size() / in.dim(0)),
                &out[image * (std::ssize(out) / in.dim(0))], clamp(),
                node.output().scratch(Type::Float32)});
    }
    return {};
  }

  void convolve(const Node& node, const ConvolutionFilter& filter, const ConvolutionImage& image) {
    const bool constant = node.has_constant_weights();
    const auto ready = [&]<typename Way>(std::shared_ptr<const Way>& way) -> const Way& {
      if (!way) way = node.prepared<Way>(constant, filter, filter.groups);
      return *way;
    };
    if (filter.depthwise || (filter.inputs_per_group == 1 && filter.groups > 1)) {
      return ready(prepared_.depthwise).run(image);
    }
    if (constant && WinogradConvolution::suits(filter, image.window) &&
        ready(prepared_.winograd).run(image)) {
      return;
    }
    ready(prepared_.direct).run(image);
  }

  struct {
    std::int64_t groups = 0;
    std::shared_ptr<const DepthwiseConvolution> depthwise;
    std::shared_ptr<const WinogradConvolution> winograd;
    std::shared_ptr<const DirectConvolution> direct;
  } prepared_;
};

}  // namespace

void add_convolution_kernels(Registry& registry) {
  for (const Op code : {Op::CONV_2D, Op::DEPTHWISE_CONV_2D}) {
    registry.add(code, {stateful<FloatConvolution>(), Domain::Plain, float_inputs({0, 1, 2})});
  }
}

}  // namespace litelens
