#include "core/compare/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/analysis/health/health_check.h"
#include "core/base/text.h"
#include "core/compare/changes.h"
#include "core/compare/layer_graph.h"
#include "core/formats/metadata/channel_gains.h"
#include "core/model/capabilities.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

constexpr std::int64_t kComparedBlockValues = 1 << 15;

// Sparse weights are read in their dense form, which a tiny file could make endless.
constexpr std::int64_t kSparsestCompared = 10'000;

// Quantization leaves far more of a weight than this; training anew leaves far less.
constexpr double kRelatedWeightCosine = 0.5;

// The mean width of a model's real values, activations first.
std::pair<double, double> mean_value_bits(const Model& model) {
  std::array<double, 2> bits{};
  std::array<double, 2> tensors{};
  for (const Subgraph& graph : model.subgraphs) {
    for (const Tensor& tensor : graph.tensors) {
      if (!holds_real_values(tensor) || !(tensor.is_activation || tensor.is_constant())) continue;
      const std::size_t kind = tensor.is_constant() ? 1 : 0;
      bits[kind] += type_bits(tensor.type);
      ++tensors[kind];
    }
  }
  return {bits[0] / std::max(tensors[0], 1.0), bits[1] / std::max(tensors[1], 1.0)};
}

double typical_step(const Quantization& quantization) {
  double squares = 0;
  for (const double scale : quantization.scales) squares += scale * scale;
  return squares == 0 ? 0 : std::sqrt(squares / static_cast<double>(quantization.scales.size()));
}

bool has_comparable_values(const Tensor& tensor) {
  if (tensor.sparsity && element_count(tensor.shape).value_or(0) / kSparsestCompared >
                             tensor.sparsity->stored_values + 1) {
    return false;
  }
  return holds_real_values(tensor) && !tensor.data.empty() && tensor.blocking_fault() == nullptr &&
         tensor.quantization->kind != Quantization::Kind::Unusable;
}

ErrorSums weight_error(const Comparison& comparison, const TensorValues& a, const TensorValues& b,
                       std::span<const float> gains, const Progress& progress) {
  ErrorSums sums;
  std::vector<double> block;
  const auto read = [&](const Model& model, const TensorValues& values, std::int64_t start) {
    block.resize(std::min(kComparedBlockValues, values.size() - start));
    values.read(start, block, Reading::Real);
    if (values.size() > kComparedBlockValues)
      model.release(values.backing(start, std::ssize(block)));
    return std::vector<float>(block.begin(), block.end());
  };
  for (std::int64_t start = 0; start < a.size(); start += kComparedBlockValues) {
    progress.check();
    std::vector<float> values = read(*comparison.candidate, b, start);
    if (!gains.empty()) remove_gains(gains.subspan(start, values.size()), values);
    sums.add(read(*comparison.reference, a, start), values);
  }
  return sums;
}

std::vector<float> gains_for_reader(const Subgraph& graph, int constant,
                                    const ChannelGains& gains) {
  const std::vector<int>& readers = graph.tensors[constant].consumers;
  if (readers.empty()) return {};
  return constant_gains(graph, graph.operators[readers[0]], constant, gains);
}

void add_weight_errors(Comparison& comparison, const GraphPairing& pairing,
                       const Progress& progress) {
  const Subgraph& a = comparison.reference->subgraphs[pairing.reference_subgraph];
  const Subgraph& b = comparison.candidate->subgraphs[pairing.candidate_subgraph];
  const ChannelGains a_gains =
      read_channel_gains(*comparison.reference)[pairing.reference_subgraph];
  const ChannelGains b_gains =
      read_channel_gains(*comparison.candidate)[pairing.candidate_subgraph];
  std::size_t done = 0;
  for (const TensorPair& pair : pairing.constants) {
    progress.step(done++, pairing.constants.size());
    const Tensor& before = a.tensors[pair.reference];
    const Tensor& after = b.tensors[pair.candidate];
    if (!has_comparable_values(before) || !has_comparable_values(after)) continue;
    const TensorValues a_values(a, pair.reference);
    const TensorValues b_values(b, pair.candidate);
    if (a_values.size() != b_values.size()) continue;
    const std::vector<float> gains = gain_ratios(gains_for_reader(b, pair.candidate, b_gains),
                                                 gains_for_reader(a, pair.reference, a_gains));
    const ErrorSums error = weight_error(comparison, a_values, b_values, gains, progress);
    if (!error.is_measured()) continue;
    comparison.weights.push_back({place_of_tensor(a, pairing.reference_subgraph, pair.reference),
                                  place_of_tensor(b, pairing.candidate_subgraph, pair.candidate),
                                  error, typical_step(after.quantization)});
  }
}

// Pairs the subgraphs that paired operators call, and theirs in turn.
void pair_called_graphs(Comparison& comparison, const Progress& progress) {
  const Model& reference = *comparison.reference;
  const Model& candidate = *comparison.candidate;
  std::set<int> seen{comparison.main().candidate_subgraph};
  for (std::size_t next = 0; next != comparison.graphs.size(); ++next) {
    const Subgraph& a = reference.subgraphs[comparison.graphs[next].reference_subgraph];
    const Subgraph& b = candidate.subgraphs[comparison.graphs[next].candidate_subgraph];
    for (std::size_t op = 0; op < b.operators.size(); ++op) {
      const int partner = comparison.graphs[next].reference_operator[op];
      if (partner == kNone) continue;
      const auto& a_calls = a.operators[partner].subgraphs;
      const auto& b_calls = b.operators[op].subgraphs;
      for (std::size_t i = 0; i < std::min(a_calls.size(), b_calls.size()); ++i) {
        if (a_calls[i] == kNone || b_calls[i] == kNone || !seen.insert(b_calls[i]).second) continue;
        const InputPairing inputs = pair_inputs(reference, a_calls[i], candidate, b_calls[i]);
        comparison.graphs.push_back(
            pair_graphs(reference, a_calls[i], candidate, b_calls[i], inputs.tensors, progress));
      }
    }
  }
}

bool weights_are_unrelated(const std::vector<WeightError>& weights) {
  double unrelated = 0;
  double all = 0;
  for (const WeightError& weight : weights) {
    const auto values = static_cast<double>(weight.error.count);
    all += values;
    if (weight.error.cosine() < kRelatedWeightCosine) unrelated += values;
  }
  return unrelated > 0.75 * all;
}

}  // namespace

std::string_view change_kind_name(Change::Kind kind) {
  constexpr std::array kNames = {"added",     "removed", "operator", "option",
                                 "parameter", "type",    "shape",    "quantization"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool is_coarser(const Model& a, const Model& b) {
  // Conversions at the ends move the mean a little, and must not decide.
  const auto [a_activations, a_weights] = mean_value_bits(a);
  const auto [b_activations, b_weights] = mean_value_bits(b);
  if (std::abs(a_activations - b_activations) > 4) return a_activations < b_activations;
  return a_weights < b_weights - 4;
}

bool can_keep_in_float(const Comparison& comparison) {
  const auto has_integers = [](const Subgraph& graph) {
    return std::ranges::any_of(graph.tensors, [](const Tensor& tensor) {
      return is_integer(tensor.type) && tensor.is_quantized();
    });
  };
  return !has_integers(comparison.reference_graph()) && has_integers(comparison.candidate_graph());
}

std::vector<int> reference_nodes(const Comparison& comparison, const Place& reference,
                                 const Place& candidate) {
  if (reference.op == kNone)
    return comparison.reference_graph().tensors[reference.tensor].consumers;
  const int partner =
      candidate.op == kNone ? kNone : comparison.main().reference_operator[candidate.op];
  if (partner == kNone || partner == reference.op) return {reference.op};
  return {partner, reference.op};
}

Comparison compare_any_models(ModelPtr reference, ModelPtr candidate, int reference_subgraph,
                              int candidate_subgraph, const Progress& progress) {
  require_capability(*reference, Capability::Compare);
  require_capability(*candidate, Capability::Compare);
  InputPairing inputs = pair_inputs(*reference, reference_subgraph, *candidate, candidate_subgraph);
  Comparison comparison{std::move(reference), std::move(candidate), std::move(inputs.tensors),
                        std::move(inputs.difference)};
  const Model& a = *comparison.reference;
  const Model& b = *comparison.candidate;
  comparison.graphs.push_back(
      pair_graphs(a, reference_subgraph, b, candidate_subgraph, comparison.inputs, progress));
  if (!comparison.main().is_related) comparison.unrelated = "too few of their layers agree";
  pair_called_graphs(comparison, progress);

  for (const GraphPairing& pairing : comparison.graphs) {
    std::ranges::move(find_changes(a, b, pairing), std::back_inserter(comparison.changes));
    add_weight_errors(comparison, pairing, progress);
  }
  std::ranges::stable_sort(comparison.weights, {},
                           [](const WeightError& weight) { return weight.error.sqnr_db(); });
  const bool inputs_differ = !comparison.input_difference.empty();
  const bool trained_apart = weights_are_unrelated(comparison.weights);
  if (comparison.unrelated.empty() && trained_apart && inputs_differ) {
    comparison.unrelated = "their layers are alike, but not their weights";
  }
  if (!comparison.unrelated.empty()) {
    comparison.warnings.push_back(fmt::format(
        "The models seem unrelated: {}. Nodes may be paired by chance.", comparison.unrelated));
  } else if (trained_apart) {
    comparison.warnings.emplace_back(
        "The layers agree, but the weights are unrelated: the models were trained apart, so the "
        "differences inside them are not quantization error.");
  }
  if (inputs_differ) comparison.warnings.push_back(comparison.input_difference);
  a.require_unchanged();
  b.require_unchanged();
  return comparison;
}

Comparison compare_models(ModelPtr reference, ModelPtr candidate, int reference_subgraph,
                          int candidate_subgraph, const Progress& progress) {
  Comparison comparison = compare_any_models(std::move(reference), std::move(candidate),
                                             reference_subgraph, candidate_subgraph, progress);
  if (comparison.unrelated.empty()) return comparison;
  fail(
      "{} and {} are unrelated models: {}.{}{} Compare a model with a conversion of itself, or "
      "only their nodes.",
      printable(comparison.reference->source.label()),
      printable(comparison.candidate->source.label()), comparison.unrelated,
      comparison.input_difference.empty() ? "" : " ", comparison.input_difference);
}

}  // namespace litelens
