#include "core/analysis/health/concatenation_checks.h"

#include <algorithm>
#include <cmath>

namespace litelens {
namespace {

constexpr double kFewestConcatenatedSteps = 8;

constexpr HealthCheck kMixedRanges{
    kMixedRangesId, Severity::Warning, "CONCATENATION forces very different ranges onto one scale",
    "The narrow input loses nearly all its precision. Make the parts separate outputs, or bring "
    "them to like ranges first, such as boxes divided by the image size."};

ValueRange quantized_range(const Tensor& tensor) {
  return affine_of(tensor.quantization).range(tensor.type);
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
    const OperatorFacts facts = facts_of(op);
    const bool hands_on = facts.data.has_one() && (facts.traits.contains(Trait::MovesValues) ||
                                                   facts.traits.contains(Trait::Converts));
    const int source = hands_on ? op.input(facts.data.first()) : kNone;
    for (const int output : op.outputs) {
      keep_narrower(ranges[output], result_bounds(op));
      if (source != kNone) keep_narrower(ranges[output], ranges[source]);
    }
  }
  return ranges;
}

}  // namespace

void check_concatenation(const Subgraph& graph, Place place, const HealthCheck& check,
                         const ValueRange& result,
                         const std::function<std::optional<ValueRange>(int tensor)>& range_of,
                         FindingCollector& findings) {
  const Operator& op = graph.operators[place.op];
  const Tensor& output = graph.tensors[op.outputs[0]];
  const double step = has_one_scale(output) ? affine_of(output.quantization).scale
                                            : fit_affine(result, integer_range(Type::Int8)).scale;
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
