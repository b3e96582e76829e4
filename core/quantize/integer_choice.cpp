#include "core/quantize/integer_choice.h"

#include <algorithm>

#include "core/model/operator_table.h"
#include "core/model/operator_versions.h"
#include "core/quantize/disjoint_sets.h"
#include "core/quantize/layer.h"

namespace litelens {
namespace {

// Masks are -10,000 or lower. One step of such a range would swallow every real value.
bool is_unbounded(const TensorProfile& row) {
  constexpr double kHighestMask = -9000;
  constexpr double kLargestMagnitude = 1e18;
  return (row.statistics && row.statistics->nans + row.statistics->infinities > 0) ||
         (row.min <= kHighestMask && row.max < -row.min / 50) ||
         std::max(-row.min, row.max) > kLargestMagnitude;
}

std::optional<FloatCause> tensor_objection(const Subgraph& graph, int index,
                                           const Profile& profile) {
  const Tensor& tensor = graph.tensors[index];
  if (tensor.type != Type::Float32) return FloatCause::NoKernel;
  if (tensor.is_variable) return FloatCause::NoRange;
  if (tensor.is_constant() && !tensor.is_activation) {
    const std::vector<float> values = float_values(graph, index);
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(values, is_finite)) return FloatCause::Unbounded;
    return std::nullopt;
  }
  const TensorProfile* row = profile.find(index);
  if (row == nullptr) return FloatCause::NoRange;
  if (is_unbounded(*row)) return FloatCause::Unbounded;
  return std::nullopt;
}

std::optional<FloatCause> operator_objection(const Subgraph& graph, const Operator& op,
                                             const Profile& profile, Type type) {
  const std::string_view fused = fused_activation_of(op);
  if (integer_kernel(op.code).version_for(type) == 0 || has_trait(op, Trait::Converts) ||
      op.outputs.empty() || activation_ports(op).empty() ||
      (!fused.empty() && !fused.starts_with("RELU"))) {
    return FloatCause::NoKernel;
  }
  if (!facts_of(op).bias.empty() && !float_layer(graph, op)) return FloatCause::ChangingWeights;
  for (const std::size_t position : activation_ports(op)) {
    if (const auto cause = tensor_objection(graph, op.inputs[position], profile)) return cause;
  }
  for (const int output : op.outputs) {
    if (graph.tensors[output].type != Type::Float32) continue;
    if (const auto cause = tensor_objection(graph, output, profile)) return cause;
  }
  return std::nullopt;
}

// Rounding values only to move them and turn them back into float would lose without gain.
void leave_moves_among_floats(const Subgraph& graph, FloatCauses& causes) {
  DisjointSets islands(causes.size());
  std::vector<bool> meets_float(causes.size());
  for (std::size_t writer = 0; writer < causes.size(); ++writer) {
    for (const int output : graph.operators[writer].outputs) {
      if (graph.tensors[output].type != Type::Float32) continue;
      for (const int reader : graph.tensors[output].consumers) {
        if (has_trait(graph.operators[reader], Trait::ReadsShape)) continue;
        if (!causes[writer] && !causes[reader]) islands.join(writer, reader);
        if (causes[writer]) meets_float[reader] = true;
        if (causes[reader]) meets_float[writer] = true;
      }
    }
  }
  std::vector<bool> computes(causes.size());
  std::vector<bool> borders_float(causes.size());
  for (std::size_t op = 0; op < causes.size(); ++op) {
    const Operator& node = graph.operators[op];
    const bool holds_table = node.input(0) != kNone && graph.tensors[node.inputs[0]].is_constant();
    if (!shares_one_scale(node) || holds_table) computes[islands.find(op)] = true;
    if (meets_float[op]) borders_float[islands.find(op)] = true;
  }
  for (std::size_t op = 0; op < causes.size(); ++op) {
    const std::size_t island = islands.find(op);
    if (!causes[op] && !computes[island] && borders_float[island]) {
      causes[op] = FloatCause::AmongFloats;
    }
  }
}

}  // namespace

FloatCauses choose_integer_operators(const GraphDraft& draft, const Profile& profile, Type type,
                                     const std::set<int>& keep_float) {
  FloatCauses causes(draft.operator_count());
  for (int op = 0; op < draft.operator_count(); ++op) {
    causes[op] = keep_float.contains(draft.origin(op))
                     ? FloatCause::Asked
                     : operator_objection(draft.graph(), draft.op(op), profile, type);
  }
  leave_moves_among_floats(draft.graph(), causes);
  return causes;
}

std::vector<std::size_t> activation_ports(const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  std::vector<std::size_t> ports;
  for (std::size_t position = 0; position < op.inputs.size(); ++position) {
    const auto port = static_cast<int>(position);
    const bool is_factor = facts.weights.contains(port) && facts.bias.empty();
    if (op.inputs[position] != kNone && (facts.data.contains(port) || is_factor)) {
      ports.push_back(position);
    }
  }
  return ports;
}

bool shares_one_scale(const Operator& op) {
  const ScaleRule rule = facts_of(op).scale_rule;
  return rule == ScaleRule::Same || rule == ScaleRule::SameButUInt8;
}

}  // namespace litelens
