#include <cmath>

#include "core/analysis/health/health_check.h"
#include "core/base/text.h"

namespace litelens {
namespace {

// Dead channels bring weight scales of 1e-12 and less in healthy models, and a bias's scale is the
// product of two.
constexpr double kLargestSaneScale = 1e6;
constexpr double kSmallestActivationScale = 1e-12;
constexpr double kSmallestConstantScale = 1e-20;
constexpr double kSmallestBiasScale = 1e-32;

constexpr double kBiasScaleTolerance = 0.01;

constexpr HealthCheck kInvalidScale{
    "scale-invalid", Severity::Error, "Zero, negative or non-finite scales",
    "Kernels divide by these. The tensor was probably constant or NaN during calibration: check "
    "the representative dataset, and convert again."};

constexpr HealthCheck kZeroWeightScale{
    "scale-zero", Severity::Note, "Weights or biases with a scale of 0",
    "Such channels are all zero, and the built-in kernels run them. XNNPACK and some accelerators "
    "hand the layer back; a newer converter gives them a small scale."};

constexpr HealthCheck kAbsurdScale{
    "scale-absurd", Severity::Warning, "Absurdly large or small scales",
    "A huge scale comes from an outlier or a mask value met during calibration, a tiny one from a "
    "tensor that never moved. Check the representative dataset, or keep this layer in float."};

constexpr HealthCheck kBiasScale{
    "bias-scale", Severity::Error, "Bias scale differs from input scale × weight scale",
    "Kernels add the stored bias to the accumulator as it is, so it counts wrongly by this factor, "
    "and some refuse to run. After editing a scale, quantize the bias again."};

constexpr HealthCheck kWrongChannelAxis{
    "quantized-axis", Severity::Error, "Weights quantized along the wrong axis",
    "Kernels take one scale per output channel. Quantize along that axis."};

std::string scale_text(const Quantization& quantization, std::size_t first, std::size_t count) {
  const float scale = quantization.scales[first];
  if (quantization.scales.size() == 1) return fmt::format("The scale is {:g}.", scale);
  return fmt::format("Channel {} has the scale {:g}{}.", first, scale,
                     count == 1 ? "" : fmt::format(", one of {} such", with_commas(count)));
}

// Then its scales are only ever multiplied by.
bool is_read_only_as_weights(const Subgraph& graph, int index) {
  const Tensor& tensor = graph.tensors[index];
  return tensor.is_constant() && std::ranges::all_of(tensor.consumers, [&](int reader) {
           const Operator& op = graph.operators[reader];
           return has_trait(op, Trait::Unpacks) || (category_of(op) == Category::Layer &&
                                                    op.input(facts_of(op).data.first()) != index);
         });
}

void check_tensor_scales(const Subgraph& graph, Place place, FindingCollector& findings) {
  const Tensor& tensor = graph.tensors[place.tensor];
  double smallest = tensor.is_constant() ? kSmallestConstantScale : kSmallestActivationScale;
  if (type_bits(tensor.type) >= 32) smallest = kSmallestBiasScale;
  const auto report = [&](const HealthCheck& check, auto is_wrong) {
    const auto& scales = tensor.quantization->scales;
    const auto first = std::ranges::find_if(scales, is_wrong);
    if (first == scales.end()) return false;
    findings.add(check, place,
                 scale_text(tensor.quantization, first - scales.begin(),
                            std::ranges::count_if(scales, is_wrong)));
    return true;
  };
  const bool may_be_zero = std::ranges::count(tensor.quantization->scales, 0.0F) != 0 &&
                           is_read_only_as_weights(graph, place.tensor);
  const auto is_invalid = [&](float scale) {
    return !std::isfinite(scale) || scale < 0 || (scale == 0 && !may_be_zero);
  };
  if (report(kInvalidScale, is_invalid)) return;
  report(kZeroWeightScale, [](float scale) { return scale == 0; });
  report(kAbsurdScale, [&](float scale) {
    return scale > kLargestSaneScale || (scale < smallest && scale != 0);
  });
}

void check_bias_scale(const Tensor& input, const Tensor& weights, const Tensor& bias, Place place,
                      FindingCollector& findings) {
  const auto& weight_scales = weights.quantization->scales;
  const auto& bias_scales = bias.quantization->scales;
  if (!has_one_scale(input) || !is_integer(bias.type)) return;
  if (weight_scales.empty() || bias_scales.empty()) return;
  const std::size_t channels = std::max(weight_scales.size(), bias_scales.size());
  std::string first;
  std::size_t wrong = 0;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const double input_scale = input.quantization->scales[0];
    const double weight_scale = weight_scales[std::min(channel, weight_scales.size() - 1)];
    const double actual = bias_scales[std::min(channel, bias_scales.size() - 1)];
    const double expected = input_scale * weight_scale;
    // An invalid scale has a finding of its own.
    if (!std::isfinite(expected + actual) || expected <= 0 || actual <= 0) continue;
    if (std::abs(actual - expected) <= kBiasScaleTolerance * expected) continue;
    if (wrong++ > 0) continue;
    first = fmt::format("{} is {:g}, but {:g} × {:g} = {:g}",
                        channels == 1 ? "The scale" : fmt::format("Channel {}'s scale", channel),
                        actual, input_scale, weight_scale, expected);
  }
  if (wrong == 0) return;
  findings.add(kBiasScale, place,
               wrong == 1 ? first + "." : fmt::format("{}; {} channels differ.", first, wrong));
}

}  // namespace

void check_scales(const Subgraph& graph, int subgraph, FindingCollector& findings) {
  for (int index = 0; index < std::ssize(graph.tensors); ++index) {
    const Place place = place_of_tensor(graph, subgraph, index);
    if (place.op == kNone || !is_integer(graph.tensors[index].type)) continue;
    check_tensor_scales(graph, place, findings);
  }
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    const auto ports = layer_ports(graph, op);
    if (!ports) continue;
    const Tensor& weights = graph.tensors[op.inputs[ports->weights]];
    const Quantization& quantization = weights.quantization;
    if (quantization.kind == Quantization::Kind::PerAxis && quantization.scales.size() > 1 &&
        quantization.axis != ports->channel_axis) {
      findings.add(kWrongChannelAxis, {subgraph, index, op.inputs[ports->weights]},
                   fmt::format("The scales run along axis {} of {}, but the output channels are "
                               "axis {}.",
                               quantization.axis, shape_text(weights.shape), ports->channel_axis));
    } else if (ports->bias != kNone) {
      const int bias = op.inputs[ports->bias];
      check_bias_scale(graph.tensors[op.inputs[ports->input]], weights, graph.tensors[bias],
                       {subgraph, index, bias}, findings);
    }
  }
}

}  // namespace litelens
