#include "core/quantize/integer_plan.h"

#include <algorithm>
#include <cmath>

#include "core/model/operator_versions.h"
#include "core/quantize/clipping.h"
#include "core/quantize/disjoint_sets.h"

namespace litelens {
namespace {

// For a tensor that is always 0, and so that SOFTMAX does not abort.
constexpr double kLeastActivationScale = 1e-8;

// Runtimes refuse from 128 or 256 on. Fitted weights need some room.
constexpr double kLargestMultiplier = 48;

ValueRange hull(ValueRange a, ValueRange b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}

ValueRange constant_range(const Subgraph& graph, int constant) {
  const auto [min, max] = std::ranges::minmax(float_values(graph, constant));
  return {min, max};
}

bool is_stored_constant(const Tensor& tensor) {
  return tensor.is_constant() && !tensor.is_activation;
}

Affine scale_for(ValueRange range, Type type, bool symmetric = false) {
  Affine scale = fit_affine(range, integer_range(type),
                            symmetric || type == Type::Int16 ? Fit::Symmetric : Fit::Asymmetric);
  scale.scale = static_cast<float>(std::max(scale.scale, kLeastActivationScale));
  return scale;
}

// A clipped value is a small loss in a sum of many, but not where it is an answer by itself.
bool bears_clipping(const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  return facts.scale_rule == ScaleRule::Free && integer_kernel(op.code).rescale != Rescale::None;
}

class ScalePlanner {
 public:
  ScalePlanner(const Subgraph& graph, const Calibration& calibration, IntegerPlan& plan)
      : graph_(graph), calibration_(calibration), plan_(plan), groups_(graph.tensors.size()) {}

  void plan(bool plain, const Progress& progress) {
    for_each_sharing_operator([&](const Operator& op, const std::vector<std::size_t>& ports) {
      for (const int output : op.outputs) groups_.join(op.outputs[0], output);
      if (ports.size() == 1 && !is_stored_constant(graph_.tensors[op.inputs[ports[0]]])) {
        groups_.join(op.outputs[0], op.inputs[ports[0]]);
      }
    });
    gather_groups();
    for_each_sharing_operator([&](const Operator& op, const std::vector<std::size_t>& ports) {
      if (ports.size() > 1) join_parts(op, ports);
    });
    gather_groups();

    plan_.scales.assign(graph_.tensors.size(), {0, 0});
    for (const auto& [root, group] : gathered_) {
      progress.check();
      plan_.scales[root] = group.fixed.value_or(
          scale_for(plain || group.fixed ? group.need.seen
                                         : least_error_range(group.need, calibration_, plan_.type),
                    plan_.type));
    }
    // A scale that is raised can be the input's of an earlier operator in its group.
    constexpr int kMostRounds = 16;
    for (int round = 0; round < kMostRounds && limit_multipliers(); ++round) progress.check();
  }

 private:
  struct Group {
    RangeNeed need;
    std::optional<Affine> fixed;
    int readers = 0;  // Outside of it.
  };

  template <typename Visit>
  void for_each_sharing_operator(const Visit& visit) {
    for (int index = 0; index < std::ssize(graph_.operators); ++index) {
      const Operator& op = graph_.operators[index];
      if (plan_.is_integer(index) && shares_one_scale(op)) visit(op, activation_ports(op));
    }
  }

  Group& group_of(int tensor) { return gathered_[groups_.find(tensor)]; }

  Affine fixed_scale(const Operator& op) const {
    return plan_.type == Type::Int16 ? Affine{1.0 / 32768, 0} : facts_of(op).int8_result;
  }

  void gather_groups() {
    gathered_.clear();
    const std::set<int> outputs(graph_.outputs.begin(), graph_.outputs.end());
    std::map<std::size_t, ValueRange> read;
    std::map<std::size_t, ValueRange> written;
    for (const TensorProfile& row : calibration_.profile.tensors) {
      const Tensor& tensor = graph_.tensors[row.tensor];
      if (tensor.type != Type::Float32 || !tensor.is_activation) continue;
      const std::size_t root = groups_.find(row.tensor);
      Group& group = gathered_[root];
      group.need.tensors.push_back(row.tensor);
      group.need.seen = hull(group.need.seen, {row.min, row.max});
      bool is_kept = tensor.producer == kNone || outputs.contains(row.tensor);
      if (outputs.contains(row.tensor)) {
        read[root] = kAllValues;
        ++group.readers;
      }
      for (const int reader : tensor.consumers) {
        const Operator& op = graph_.operators[reader];
        if (has_trait(op, Trait::ReadsShape)) continue;
        const bool stays =
            plan_.is_integer(reader) && shares_one_scale(op) && groups_.find(op.outputs[0]) == root;
        if (stays && (has_trait(op, Trait::MovesValues) || op.code == Op::MAX_POOL_2D)) continue;
        read[root] = hull(read[root], inputs_that_matter(op, calibration_, plan_.type));
        if (stays) continue;
        ++group.readers;
        is_kept = is_kept || !plan_.is_integer(reader) || !bears_clipping(op);
      }
      if (is_kept) group.need.kept = hull(group.need.kept, {row.min, row.max});
      written[root] = hull(written[root], note_writer(row.tensor, group));
    }
    for (auto& [root, group] : gathered_) {
      const ValueRange matters = read.contains(root) ? read[root] : kAllValues;
      group.need.matters = {std::max(matters.min, written[root].min),
                            std::min(matters.max, written[root].max)};
    }
  }

  // Returns what the writer can add to the group's values.
  ValueRange note_writer(int tensor, Group& group) {
    const int writer = graph_.tensors[tensor].producer;
    if (writer == kNone) return kAllValues;
    const Operator& op = graph_.operators[writer];
    if (!plan_.is_integer(writer)) return result_bounds(op).value_or(kAllValues);
    if (facts_of(op).scale_rule == ScaleRule::Fixed) group.fixed = fixed_scale(op);
    if (!shares_one_scale(op)) return result_bounds(op).value_or(kAllValues);
    ValueRange added;
    for (const std::size_t port : activation_ports(op)) {
      const int input = op.inputs[port];
      if (groups_.find(input) == groups_.find(tensor)) continue;
      added = kAllValues;
      // Rows of a table that no sample picked must fit as well.
      if (is_stored_constant(graph_.tensors[input]) && activation_ports(op).size() == 1) {
        group.need.kept = hull(group.need.kept, constant_range(graph_, input));
        group.need.seen = hull(group.need.seen, group.need.kept);
      }
    }
    return added;
  }

  // A part keeps a scale of its own, and is converted, if that is fixed, or is much finer and has
  // other readers.
  void join_parts(const Operator& op, const std::vector<std::size_t>& ports) {
    const auto is_activation = [&](std::size_t port) {
      return !is_stored_constant(graph_.tensors[op.inputs[port]]);
    };
    const std::optional<Affine> first = group_of(op.inputs[ports[0]]).fixed;
    const bool all_fixed_alike =
        first && std::ranges::all_of(ports, [&](std::size_t port) {
          return is_activation(port) && group_of(op.inputs[port]).fixed == first;
        });
    for (const std::size_t port : ports) {
      if (!is_activation(port)) continue;
      const Group part = group_of(op.inputs[port]);
      const Group whole = group_of(op.outputs[0]);
      const bool is_finer =
          part.readers > 1 && 1.5 * part.need.seen.span() < whole.need.seen.span();
      if (!all_fixed_alike && (part.fixed || is_finer)) continue;
      groups_.join(op.outputs[0], op.inputs[port]);
      Group& joined = group_of(op.outputs[0]);
      joined.need.seen = hull(part.need.seen, whole.need.seen);
      joined.fixed = part.fixed;
      joined.readers = part.readers + whole.readers - 1;
    }
  }

  double least_result_scale(const Operator& op) const {
    const Rescale rescale = integer_kernel(op.code).rescale;
    double coarsest = 0;
    double product = 1;
    for (const std::size_t port : activation_ports(op)) {
      const double scale = plan_.port_scale(graph_, op, port).scale;
      coarsest = std::max(coarsest, scale);
      product *= scale;
    }
    if (const auto layer = float_layer(graph_, op)) {
      const auto largest = [&](int constant) {
        const ValueRange range =
            constant == kNone ? ValueRange() : constant_range(graph_, constant);
        return static_cast<float>(std::max(-range.min, range.max));
      };
      product *= plan_.weight_floor(op, *layer)
                     .scale_for(largest(op.inputs[layer->ports.weights]),
                                largest(op.input(layer->ports.bias)));
    }
    const double factor = rescale == Rescale::Linear    ? coarsest
                          : rescale == Rescale::Product ? product
                                                        : coarsest * coarsest;
    return factor / kLargestMultiplier;
  }

  // Gives each tensor its group's scale. Returns whether one had to be raised.
  bool limit_multipliers() {
    const auto spread = [&](std::size_t root) {
      for (const int tensor : gathered_[root].need.tensors)
        plan_.scales[tensor] = plan_.scales[root];
    };
    for (const auto& [root, group] : gathered_) spread(root);
    bool raised = false;
    for (int index = 0; index < std::ssize(graph_.operators); ++index) {
      const Operator& op = graph_.operators[index];
      if (!plan_.is_integer(index) || integer_kernel(op.code).rescale == Rescale::None) continue;
      const std::size_t root = groups_.find(op.outputs[0]);
      const double least = static_cast<float>(least_result_scale(op));
      if (plan_.scales[root].scale >= least) continue;
      plan_.scales[root].scale = least;
      spread(root);
      raised = true;
    }
    return raised;
  }

  const Subgraph& graph_;
  const Calibration& calibration_;
  IntegerPlan& plan_;
  DisjointSets groups_;
  std::map<std::size_t, Group> gathered_;  // By the group's lowest tensor.
};

}  // namespace

Affine IntegerPlan::port_scale(const Subgraph& graph, const Operator& op,
                               std::size_t position) const {
  const int input = op.inputs[position];
  if (shares_one_scale(op)) return scales[op.outputs[0]];
  if (!is_stored_constant(graph.tensors[input])) return scales[input];
  const ValueRange range = constant_range(graph, input);
  return scale_for(range, type, facts_of(op).weights.contains(static_cast<int>(position)));
}

IntegerPlan plan_integers(const GraphDraft& draft, const Calibration& calibration,
                          const QuantizeOptions& options, bool plain, const Progress& progress) {
  IntegerPlan plan{.type = options.scheme == Scheme::Int16x8 ? Type::Int16 : Type::Int8};
  plan.causes = choose_integer_operators(draft, calibration.profile, plan.type, options.keep_float);
  ScalePlanner(draft.graph(), calibration, plan).plan(plain, progress);
  return plan;
}

}  // namespace litelens
