#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/step_product.h"

// Each filter keeps its last few responses to the input, and weighs them over time. The state is
// int16, or int8 in models made for microcontrollers.
namespace litelens::quantized {
namespace {

enum SvdfInput { kFeatures, kFeatureWeights, kTimeWeights, kUnitBias, kResponses };

StepProduct feature_filters(const Node& node) {
  const Array& weights = node.input(kFeatureWeights);
  require_weights(weights, 2);
  const float scale = input_affine(node.input(kFeatures)).scale *
                      weight_scale(node, kFeatureWeights) /
                      output_affine(node.state(kResponses), "state").scale;
  return {weights, weights.dim(0), weights.dim(1), {}, to_multiplier(scale)};
}

class IntegerSvdf : public Kernel {
 public:
  explicit IntegerSvdf(Node& node)
      : features_(feature_filters(node)),
        filters_(node.input(kFeatureWeights).dim(0)),
        rank_(node.option("rank").integer()) {
    const Array& time = node.input(kTimeWeights);
    const Weights steps = integer_weights(time);
    for (std::int64_t i = 0; i < time.size(); ++i) {
      time_weights_.push_back(static_cast<std::int16_t>(steps[i]));
    }
    bias_ = integer_bias(node, kUnitBias, filters_ / rank_);
    to_output_ =
        to_multiplier(input_affine(node.state(kResponses), "state").scale *
                      weight_scale(node, kTimeWeights) / output_affine(node.output()).scale);
  }

  void run(Node& node) override {
    const Array& input = node.input(kFeatures);
    const std::int64_t depth = node.input(kFeatureWeights).dim(1);
    kernels::require_shape(input, {input.dim(0), depth}, "the input");
    const std::int64_t units = filters_ / rank_;
    const std::int64_t memory = std::ssize(time_weights_) / filters_;
    auto state = read_state(node, kResponses, kernels::times(input.dim(0), filters_ * memory));
    const Destination limits = output_limits(node.state(kResponses));
    const Destination out =
        allocate_output(node.output(), {input.dim(0), units}, output_limits(node.output()));
    const Steps steps = steps_of(input, input_affine(input).zero_point);

    // Every filter forgets its oldest response, which leaves room for the newest at its end.
    std::shift_left(state.begin(), state.end(), 1);
    std::vector<std::int32_t> sums(units + kSlack);
    for (std::int64_t row = 0; row < input.dim(0); ++row) {
      std::int16_t* responses = &state[row * filters_ * memory];
      const auto newest = features_(steps.data + row * depth);
      for (std::int64_t filter = 0; filter < filters_; ++filter) {
        responses[(filter + 1) * memory - 1] = static_cast<std::int16_t>(std::clamp(
            newest[filter], limits.min - limits.zero_point, limits.max - limits.zero_point));
      }
      for (std::int64_t unit = 0; unit < units; ++unit) {
        std::int64_t sum = bias_[unit];
        for (std::int64_t i = unit * rank_ * memory; i < (unit + 1) * rank_ * memory; ++i) {
          sum += responses[i] * time_weights_[i];
        }
        sums[unit] = saturate<std::int32_t>(sum);
      }
      // The runtime leaves the activation to the output's range.
      rescale_sums(sums.data(), units, to_output_, out.from(row * units));
    }
    write_state(node, kResponses, state);
  }

 private:
  StepProduct features_;
  std::int64_t filters_;
  std::int64_t rank_;
  std::vector<std::int16_t> time_weights_;
  std::vector<std::int64_t> bias_;
  Multiplier to_output_;
};

}  // namespace

std::unique_ptr<Kernel> make_integer_svdf(Node& node) {
  return std::make_unique<IntegerSvdf>(node);
}

}  // namespace litelens::quantized
