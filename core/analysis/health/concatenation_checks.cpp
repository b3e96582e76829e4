#include "core/analysis/health/concatenation_checks.h"

#include <algorithm>
#include <cmath>

namespace litelens {
namespace {

constexpr double kFewestConcatenatedSteps = 8;

constexpr HealthCheck kMixedRanges{
    "concat-ranges", Severity::Warning, "CONCATENATION forces very different ranges onto one scale",
    "The narrow input loses nearly all its precision. Make the parts separate outputs, or bring "
    "them to like ranges first, such as boxes divided by the image size."};

std::optional<ValueRange> range_by_definition(const Operator& op) {
  if (op.code == Op::LOGISTIC || op.code == Op::SOFTMAX || op.code == Op::RELU_0_TO_1) {
    return ValueRange{0, 1};
  }
  const std::string_view fused = op.options["fused_activation_function"].text();
  if (op.code == Op::TANH || op.code == Op::RELU_N1_TO_1 || fused == "RELU_N1_TO_1") {
    return ValueRange{-1, 1};
  }
  if (op.code == Op::RELU6 || fused == "RELU6") return ValueRange{0, 6};
  return std::nullopt;
}

void keep_narrower(std::optional<ValueRange>& range, const std::optional<ValueRange>& other) {
  if (other && other->span() > 0 && (!range || other->span() < range->span())) range = other;
}

// An int8 CONCATENATION's inputs all have its own scale, so their true ranges show only further up.
std::vector<std::optional<ValueRange>> narrowest_known_ranges(const Subgraph& graph) {
  std::vector<std::optional<ValueRange>> ranges(graph.tensors.size());
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    const Tensor& tensor = graph.tensors[index];
    if (has_one_scale(tensor) && tensor.is_activation) {
      keep_narrower(ranges[index], quantized_range(tensor));
    }
  }
  for (const Operator& op : graph.operators) {
    for (const int output : op.outputs) {
      keep_narrower(ranges[output], range_by_definition(op));
      if (only_moves_values(op.code) && op.input(0) != kNone) {
        keep_narrower(ranges[output], ranges[op.inputs[0]]);
      }
    }
  }
  return ranges;
}

}  // namespace

ValueRange quantized_range(const Tensor& tensor) {
  const IntegerRange stored = integer_range(tensor.type);
  const double scale = tensor.quantization.scales[0];
  const auto zero = static_cast<double>(tensor.quantization.zero_points[0]);
  return {(stored.min - zero) * scale, (stored.max - zero) * scale};
}

void check_concatenation(const Subgraph& graph, Place place, const HealthCheck& check,
                         const ValueRange& result,
                         const std::function<std::optional<ValueRange>(int tensor)>& range_of,
                         FindingCollector& findings) {
  const Operator& op = graph.operators[place.op];
  const Tensor& output = graph.tensors[op.outputs[0]];
  const double step = has_one_scale(output) ? output.quantization.scales[0] : result.span() / 255;
  if (!std::isfinite(step) || step <= 0) return;
  std::optional<ValueRange> narrowest;
  std::size_t position = 0;
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    const auto range = op.inputs[i] == kNone ? std::nullopt : range_of(op.inputs[i]);
    if (!range || range->span() <= 0 || (narrowest && range->span() >= narrowest->span())) continue;
    narrowest = range;
    position = i;
  }
  if (!narrowest || narrowest->span() >= kFewestConcatenatedSteps * step) return;
  findings.add(check, place,
               fmt::format("Input {} spans {:.4g}..{:.4g}, which is {:.2g} steps of the result's "
                           "{:.4g}..{:.4g}.",
                           position, narrowest->min, narrowest->max, narrowest->span() / step,
                           result.min, result.max));
}

void check_concatenations(const Subgraph& graph, int subgraph, FindingCollector& findings) {
  std::vector<std::optional<ValueRange>> ranges;
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    if (op.code != Op::CONCATENATION || op.outputs.empty()) continue;
    const Tensor& output = graph.tensors[op.outputs[0]];
    if (!has_one_scale(output)) continue;
    if (ranges.empty()) ranges = narrowest_known_ranges(graph);
    check_concatenation(
        graph, {subgraph, index}, kMixedRanges, quantized_range(output),
        [&](int tensor) { return ranges[tensor]; }, findings);
  }
}

}  // namespace litelens
