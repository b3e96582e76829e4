#include "core/compare/blame.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/compare/layer_graph.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// The share of a layer's own noise from which its input's rounding is called the cause.
constexpr double kInheritedNoiseShare = 0.75;

constexpr double kScaleMismatch = 0.01;

// Its kernel copies the integers as they are, and takes input and output to have one scale.
bool ignores_scales(const Operator& op) { return facts_of(op).scale_rule == ScaleRule::Same; }

int first_data_input(const Operator& op) {
  const int position = facts_of(op).data.first();
  return position == kNone ? kNone : op.input(position);
}

// For an operator that relies on its input having a certain scale: how far it is from that, as the
// logarithm of a factor. Nothing if a layer's channels disagree, which is not the input's doing.
std::optional<double> scale_mismatch(const Subgraph& graph, const Operator& op) {
  const auto ports = layer_ports(graph, op);
  const int input = first_data_input(op);
  if (input == kNone || op.outputs.empty() || !has_one_scale(graph.tensors[input]))
    return std::nullopt;
  const auto scales_of = [&](int tensor) -> const std::vector<float>& {
    return graph.tensors[tensor].quantization->scales;
  };
  const auto distance = [](double a, double b) { return std::abs(std::log(a / b)); };
  if (ignores_scales(op) && has_one_scale(graph.tensors[op.outputs[0]])) {
    return distance(scales_of(input)[0], scales_of(op.outputs[0])[0]);
  }
  if (!ports || ports->bias == kNone) return std::nullopt;
  const auto& weights = scales_of(op.inputs[ports->weights]);
  const auto& biases = scales_of(op.inputs[ports->bias]);
  if (weights.empty() || biases.empty()) return std::nullopt;
  const double expected = static_cast<double>(biases.front()) / weights.front();
  if (distance(expected, static_cast<double>(biases.back()) / weights.back()) > kScaleMismatch)
    return std::nullopt;
  return distance(scales_of(input)[0], expected);
}

// By tensor: the operators that rely on its scale and find it right, less those that do not.
std::vector<int> votes_for_scales(const Subgraph& graph) {
  std::vector<int> votes(graph.tensors.size());
  for (const Operator& op : graph.operators) {
    const auto mismatch = scale_mismatch(graph, op);
    if (!mismatch) continue;
    const int vote = *mismatch <= kScaleMismatch ? 1 : -1;
    votes[first_data_input(op)] += vote;
    if (ignores_scales(op)) votes[op.outputs[0]] += vote;
  }
  return votes;
}

class BlameFinder {
 public:
  BlameFinder(const Comparison& comparison, std::vector<ActivationError>& rows)
      : graph_(comparison.candidate_graph()),
        rows_(rows),
        row_of_(graph_.tensors.size(), kNone),
        votes_for_scale_(votes_for_scales(graph_)) {
    for (int row = 0; row < std::ssize(rows); ++row) row_of_[rows[row].candidate.tensor] = row;
    for (const WeightError& weight : comparison.weights) {
      if (weight.candidate.subgraph != comparison.main().candidate_subgraph) continue;
      gain_of_[weight.candidate.tensor] = weight.error.gain();
    }
  }

  void run() {
    for (int index = 0; index < std::ssize(rows_); ++index) {
      ActivationError& row = rows_[index];
      row.cause = kNone;
      if (row.candidate.op == kNone || row.sums.own.noise == 0) continue;
      const Operator& op = graph_.operators[row.candidate.op];
      int cause = input_that_misscales_bias(op);
      if (cause == kNone) cause = input_that_breaks_a_copy(op, row);
      if (cause == kNone) cause = input_that_rounds_too_much(op, row);
      if (cause == kNone || cause >= index) continue;
      // A tensor that only passes a scale on is no more to blame than its readers.
      const int earlier = rows_[cause].cause;
      row.cause = earlier != kNone && rows_[earlier].step == rows_[cause].step ? earlier : cause;
    }
  }

 private:
  int row_of_input(const Operator& op, std::size_t position) const {
    return op.input(position) == kNone ? kNone : row_of_[op.inputs[position]];
  }

  // The kernel takes the bias's scale to be input scale × weight scale. If it is not, although
  // weights and bias still have the reference's values, the input's scale is what changed.
  int input_that_misscales_bias(const Operator& op) const {
    const auto ports = layer_ports(graph_, op);
    const auto mismatch = scale_mismatch(graph_, op);
    if (!ports || !mismatch || *mismatch <= kScaleMismatch) return kNone;
    for (const int tensor : {op.inputs[ports->weights], op.inputs[ports->bias]}) {
      const auto gain = gain_of_.find(tensor);
      if (gain != gain_of_.end() && std::abs(std::log(gain->second)) > *mismatch / 2) return kNone;
    }
    return row_of_input(op, ports->input);
  }

  // Of two scales that should be one, the wrong one fits its other neighbours worse, or else holds
  // the reference's values worse.
  int input_that_breaks_a_copy(const Operator& op, const ActivationError& row) const {
    const int input = ignores_scales(op) ? row_of_input(op, facts_of(op).data.first()) : kNone;
    if (input == kNone || scale_mismatch(graph_, op).value_or(0) <= kScaleMismatch) return kNone;
    const auto trust = [&](const ActivationError& of) {
      return std::pair(votes_for_scale_[of.candidate.tensor], of.sums.rounding.sqnr_db());
    };
    return trust(rows_[input]) < trust(row) ? input : kNone;
  }

  int input_that_rounds_too_much(const Operator& op, const ActivationError& row) const {
    int coarsest = kNone;
    double most_noise = 0;
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      const int input = row_of_input(op, position);
      if (input == kNone || rows_[input].sums.rounding.noise <= most_noise) continue;
      coarsest = input;
      most_noise = rows_[input].sums.rounding.noise;
    }
    if (coarsest == kNone) return kNone;
    // The reference has no counterpart of an added conversion, which hands on what it is given.
    const bool is_added = rows_[coarsest].reference.tensor == row.reference.tensor;
    const double inherited = is_added ? most_noise : row.sums.inherited.noise;
    return inherited >= kInheritedNoiseShare * row.sums.own.noise ? coarsest : kNone;
  }

  const Subgraph& graph_;
  std::vector<ActivationError>& rows_;
  std::vector<int> row_of_;
  std::vector<int> votes_for_scale_;
  std::unordered_map<int, double> gain_of_;
};

}  // namespace

void rank_by_blame(const Comparison& comparison, Measurement& measurement) {
  std::vector<ActivationError>& rows = measurement.rows;
  BlameFinder(comparison, rows).run();

  // What was not measured comes last. A cause precedes what it causes, since the sort is stable.
  std::vector<std::pair<bool, double>> blame(rows.size(), {true, 0});
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (!rows[index].sums.own.is_measured()) continue;
    const std::pair own(false, rows[index].sums.own.sqnr_db());
    blame[index] = own;
    if (const int cause = rows[index].cause; cause != kNone)
      blame[cause] = std::min(blame[cause], own);
  }
  measurement.ranking.resize(rows.size());
  std::iota(measurement.ranking.begin(), measurement.ranking.end(), 0);
  std::ranges::stable_sort(measurement.ranking, {}, [&](int row) { return blame[row]; });
}

}  // namespace litelens
