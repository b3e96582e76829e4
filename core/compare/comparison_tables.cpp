#include "core/compare/comparison_tables.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/health/health_check.h"
#include "core/analysis/health/place_text.h"
#include "core/base/text.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

ComparisonCell figure_cell(double value) {
  return {std::isnan(value) ? "-" : fmt::format("{:.3g}", value), value};
}

ComparisonCell decibel_cell(const ErrorSums& error) {
  return {decibel_text(error.sqnr_db()), error.sqnr_db()};
}

ComparisonCell cosine_cell(const ErrorSums& error) {
  return {error.count == 0 ? "-" : fmt::format("{:.5f}", error.cosine()), error.cosine()};
}

ComparisonCell share_cell(double share) {
  if (std::isnan(share)) return {"-", share};
  if (share > 0 && share < 0.0001) return {"<0.01%", share};
  return {share == 0 ? "0" : fmt::format("{:.2f}%", 100 * share), share};
}

ComparisonCell index_cell(int subgraph, int index) {
  if (index == kNone) return {"-", -1};
  return {node_number(index) + (subgraph == 0 ? "" : fmt::format(" of subgraph {}", subgraph)),
          std::ldexp(subgraph, 32) + index};
}

ComparisonCell operator_cell(const Model& model, const Place& place) {
  if (place.op == kNone) return {"input"};
  return {printable(model.subgraphs[place.subgraph].operators[place.op].name)};
}

ComparisonCell tensor_cell(const Model& model, const Place& place) {
  if (place.tensor == kNone) return {};
  const Tensor& tensor = model.subgraphs[place.subgraph].tensors[place.tensor];
  return {fmt::format("{} {}", tensor_number(place.tensor), short_tensor_name(tensor)),
          static_cast<double>(place.tensor)};
}

constexpr ComparisonColumn kNodeColumn{"Node", "The operator's index in the candidate", true};
constexpr ComparisonColumn kOperatorColumn{"Operator", "The operator's kind"};
constexpr ComparisonColumn kTensorColumn{"Tensor", "The tensor's index and name"};
constexpr ComparisonColumn kRmseColumn{"RMSE", "Root mean square error, in real values", true};
constexpr ComparisonColumn kStepsColumn{"Steps", "RMSE in steps of the candidate's scale", true};
constexpr ComparisonColumn kMaxErrorColumn{"Max error", "The largest error of any value", true};
constexpr ComparisonColumn kCosineColumn{"Cosine", "Cosine similarity of all the values", true};

}  // namespace

std::string row_source_text(const Comparison& comparison, const ActivationError& row) {
  const Subgraph& graph = comparison.candidate_graph();
  if (row.candidate.op == kNone) {
    return fmt::format(
        "input {}", std::ranges::find(graph.inputs, row.candidate.tensor) - graph.inputs.begin());
  }
  return fmt::format("{} ({})", node_number(row.candidate.op),
                     printable(graph.operators[row.candidate.op].name));
}

ComparisonTable activation_table(const Comparison& comparison, const Measurement& measurement) {
  const auto row_at = [&measurement](std::size_t rank) -> const ActivationError& {
    return measurement.rows[measurement.ranking[rank]];
  };
  return {
      {{"Rank", "By own error; a tensor whose scale spoils its readers takes their place", true},
       kNodeColumn,
       kOperatorColumn,
       {"Own dB", "SQNR of this layer alone, fed with the reference's input. Higher is better",
        true},
       {"Total dB", "SQNR with the error of all earlier layers accumulated", true},
       {"Own steps", "The layer's own RMSE, in steps of its scale. Rounding alone gives 0.29",
        true},
       {"RMSE", "Accumulated root mean square error, in real values", true},
       {"Steps", "Accumulated RMSE in steps of the candidate's scale", true},
       {"Max error", "The largest accumulated error of any value", true},
       kCosineColumn,
       {"Clipped", "The reference's values that lie outside the candidate's range", true},
       {"Caused by", "The tensor whose scale brings most of this layer's own error"},
       kTensorColumn},
      measurement.rows.size(),
      [&comparison, &measurement, row_at](std::size_t rank) -> std::vector<ComparisonCell> {
        const ActivationError& row = row_at(rank);
        const ErrorSums& total = row.sums.accumulated;
        std::string cause;
        if (row.cause != kNone) cause = row_source_text(comparison, measurement.rows[row.cause]);
        return {{std::to_string(rank + 1), static_cast<double>(rank + 1)},
                index_cell(0, row.candidate.op),
                operator_cell(*comparison.candidate, row.candidate),
                decibel_cell(row.sums.own),
                decibel_cell(total),
                figure_cell(row.sums.own.rmse_in_steps(row.step)),
                figure_cell(total.rmse()),
                figure_cell(total.rmse_in_steps(row.step)),
                figure_cell(total.count == 0 ? std::nan("") : total.max_error),
                cosine_cell(total),
                share_cell(row.clipped_share()),
                {cause.substr(0, cause.find(" ("))},
                tensor_cell(*comparison.candidate, row.candidate)};
      },
      [row_at](std::size_t rank) {
        return ComparisonTable::Places{row_at(rank).reference, row_at(rank).candidate};
      }};
}

ComparisonTable weight_table(const Comparison& comparison) {
  return {{kNodeColumn,
           kOperatorColumn,
           {"SQNR dB", "Signal to noise of the real values. Higher is better", true},
           kRmseColumn,
           kStepsColumn,
           kMaxErrorColumn,
           kCosineColumn,
           {"Values", "How many were compared", true},
           kTensorColumn},
          comparison.weights.size(),
          [&comparison](std::size_t row) -> std::vector<ComparisonCell> {
            const WeightError& weight = comparison.weights[row];
            return {index_cell(weight.candidate.subgraph, weight.candidate.op),
                    operator_cell(*comparison.candidate, weight.candidate),
                    decibel_cell(weight.error),
                    figure_cell(weight.error.rmse()),
                    figure_cell(weight.error.rmse_in_steps(weight.step)),
                    figure_cell(weight.error.max_error),
                    cosine_cell(weight.error),
                    {with_commas(weight.error.count), static_cast<double>(weight.error.count)},
                    tensor_cell(*comparison.candidate, weight.candidate)};
          },
          [&comparison](std::size_t row) {
            const WeightError& weight = comparison.weights[row];
            return ComparisonTable::Places{weight.reference, weight.candidate};
          }};
}

ComparisonTable change_table(const Comparison& comparison) {
  return {{{"Change", "What differs"},
           {"Node", "The operator's index: in the reference if it was removed", true},
           kOperatorColumn,
           {"Reference", "As it is in the reference"},
           {"Candidate", "As it is in the candidate"},
           kTensorColumn},
          comparison.changes.size(),
          [&comparison](std::size_t row) -> std::vector<ComparisonCell> {
            const Change& change = comparison.changes[row];
            const Model& model = change.candidate ? *comparison.candidate : *comparison.reference;
            const Place& place = change.candidate ? *change.candidate : *change.reference;
            return {{std::string(change_kind_name(change.kind))},
                    index_cell(place.subgraph, place.op),
                    operator_cell(model, place),
                    {change.before},
                    {change.after},
                    tensor_cell(model, place)};
          },
          [&comparison](std::size_t row) {
            const Change& change = comparison.changes[row];
            return ComparisonTable::Places{change.reference, change.candidate};
          }};
}

ComparisonTable unpaired_table(const Comparison& comparison) {
  const auto rows = std::make_shared<std::vector<ComparisonTable::Places>>();
  for (const GraphPairing& pairing : comparison.graphs) {
    const Subgraph& a = comparison.reference->subgraphs[pairing.reference_subgraph];
    const Subgraph& b = comparison.candidate->subgraphs[pairing.candidate_subgraph];
    for (const int tensor : pairing.unpaired_reference) {
      rows->push_back({place_of_tensor(a, pairing.reference_subgraph, tensor), {}});
    }
    for (const int tensor : pairing.unpaired_candidate) {
      rows->push_back({{}, place_of_tensor(b, pairing.candidate_subgraph, tensor)});
    }
  }
  return {{{"Only in", "The model that has this tensor"},
           {"Node", "The operator that gives or reads it", true},
           kOperatorColumn,
           {"Kind", "A weight or an activation"},
           {"Shape", "The tensor's shape"},
           kTensorColumn},
          rows->size(),
          [&comparison, rows](std::size_t row) -> std::vector<ComparisonCell> {
            const auto& [reference, candidate] = (*rows)[row];
            const Model& model = candidate ? *comparison.candidate : *comparison.reference;
            const Place& place = candidate ? *candidate : *reference;
            const Tensor& tensor = model.subgraphs[place.subgraph].tensors[place.tensor];
            return {{candidate ? "candidate" : "reference"},
                    index_cell(place.subgraph, place.op),
                    operator_cell(model, place),
                    {tensor.is_constant() ? "weight" : "activation"},
                    {shape_text(tensor.display_shape())},
                    tensor_cell(model, place)};
          },
          [rows](std::size_t row) { return (*rows)[row]; }};
}

std::string culprit_text(const Comparison& comparison, const Measurement& measurement) {
  if (measurement.rows.empty() ||
      !measurement.rows[measurement.ranking[0]].sums.own.is_measured()) {
    return "No activations could be compared.";
  }
  const int first = measurement.ranking[0];
  const ActivationError& culprit = measurement.rows[first];
  const ActivationError* worst = &culprit;
  for (const ActivationError& row : measurement.rows) {
    if (row.cause == first && row.sums.own.sqnr_db() < worst->sums.own.sqnr_db() - 0.1)
      worst = &row;
  }
  if (worst->sums.own.is_exact()) return "No layer has any error.";
  std::string text =
      fmt::format("Largest error: {}, own SQNR {} dB", row_source_text(comparison, culprit),
                  decibel_text(culprit.sums.own.sqnr_db()));
  if (worst == &culprit) return text + ".";
  return fmt::format("{}; its scale brings {} down to {} dB.", text,
                     row_source_text(comparison, *worst), decibel_text(worst->sums.own.sqnr_db()));
}

std::vector<std::string> output_texts(const Comparison& comparison,
                                      const Measurement& measurement) {
  const Subgraph& graph = comparison.candidate_graph();
  std::vector<const ActivationError*> row_of(graph.tensors.size());
  for (const ActivationError& row : measurement.rows) row_of[row.candidate.tensor] = &row;
  std::vector<std::string> texts;
  for (std::size_t position = 0; position < graph.outputs.size(); ++position) {
    const ActivationError* row = row_of[graph.outputs[position]];
    std::string text = fmt::format("Output {} ({}): ", position,
                                   short_tensor_name(graph.tensors[graph.outputs[position]]));
    if (row == nullptr || !row->sums.accumulated.is_measured()) {
      texts.push_back(text + "not compared.");
      continue;
    }
    texts.push_back(text +
                    output_error_text(row->meaning, row->sums.accumulated, row->sums.output));
  }
  if (calls_for_split(measurement)) texts.push_back(split_advice(*comparison.reference));
  return texts;
}

}  // namespace litelens
