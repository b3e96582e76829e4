#include "app/commands/common/answer_json.h"
#include "app/commands/common/error_json.h"
#include "app/commands/common/model_json.h"
#include "app/commands/compare/comparison_output.h"
#include "core/compare/comparison_tables.h"
#include "core/compare/node_comparison.h"

namespace litelens {
namespace {

void add_both_places(Json& row, const Comparison& comparison,
                     const ComparisonTable::Places& places) {
  const auto json_of = [](const Model& model, const std::optional<Place>& place) {
    return place ? place_json(model, *place) : Json();
  };
  add_fields(row, {{"reference", json_of(*comparison.reference, places.reference)},
                   {"candidate", json_of(*comparison.candidate, places.candidate)}});
}

void print_activation_errors(JsonStream& json, const Comparison& comparison,
                             const Measurement& measurement) {
  int rank = 0;
  for (const int index : measurement.ranking) {
    const ActivationError& error = measurement.rows[index];
    const int cause = error.cause == kNone ? kNone : measurement.rows[error.cause].candidate.tensor;
    Json row = json_object({{"rank", ++rank}});
    add_both_places(row, comparison, {error.reference, error.candidate});
    add_fields(row, {{"own", error_json(error.sums.own, error.step)},
                     {"accumulated", error_json(error.sums.accumulated, error.step)},
                     {"clipped", error.clipped_share()},
                     {"clipped_low", error.sums.clipped_low},
                     {"clipped_high", error.sums.clipped_high},
                     {"is_output", error.is_output},
                     {"top1_agreement", error.top1_agreement()},
                     {"caused_by_tensor", index_or_null(cause)},
                     {"skipped_samples", error.sums.skipped_samples}});
    if (error.is_output) add_output_fields(row, error.meaning, error.sums.output);
    json.row(row);
  }
}

void print_answer_rows(JsonStream& json, const PairedAnswers& answers, const Dataset& dataset) {
  const auto side = [&](const OutputAnswer& answer) {
    Json object = Json::object();
    add_answer_fields(object, answer, *answers.labels, answer.top.size());
    return object;
  };
  json.open_list("answers");
  for (const AnswerPair* pair : answers.disagreements_first()) {
    json.row(json_object({{"name", dataset.sample_name(pair->sample)},
                          {"disagree", pair->disagree()},
                          {"reference", side(pair->reference)},
                          {"candidate", side(pair->candidate)}}));
  }
  json.close();
}

}  // namespace

void print_comparison_json(const Comparison& comparison, const Measurement* measurement,
                           const Dataset* answered) {
  JsonStream json(json_object({{"reference", comparison.reference->source.label()},
                               {"candidate", comparison.candidate->source.label()},
                               {"samples", measurement == nullptr ? 0 : measurement->samples},
                               {"warnings", comparison_warnings(comparison, measurement)}}));
  if (answered != nullptr) print_answer_rows(json, measurement->answers, *answered);
  json.open_list("activations");
  if (measurement != nullptr) print_activation_errors(json, comparison, *measurement);
  json.close();

  json.open_list("weights");
  for (const WeightError& weight : comparison.weights) {
    Json row = Json::object();
    add_both_places(row, comparison, {weight.reference, weight.candidate});
    add_fields(row, {{"error", error_json(weight.error, weight.step)}});
    json.row(row);
  }
  json.close();

  json.open_list("changes");
  for (const Change& change : comparison.changes) {
    Json row = json_object({{"kind", change_kind_name(change.kind)}});
    add_both_places(row, comparison, {change.reference, change.candidate});
    add_fields(row, {{"before", change.before}, {"after", change.after}});
    json.row(row);
  }
  json.close();

  json.open_list("nodes");
  for (const NodePair& pair : compare_nodes(comparison)) {
    if (pair.state == NodePair::State::Same) continue;
    Json row = json_object({{"state", node_state_name(pair.state)}});
    add_both_places(row, comparison,
                    {reference_place(comparison, pair), candidate_place(comparison, pair)});
    add_fields(row, {{"differences", pair.differences}});
    json.row(row);
  }
  json.close();

  json.open_list("unpaired");
  const ComparisonTable unpaired = unpaired_table(comparison);
  for (std::size_t index = 0; index < unpaired.rows; ++index) {
    Json row = Json::object();
    add_both_places(row, comparison, unpaired.places(index));
    json.row(row);
  }
  json.close();
  json.close();
}

}  // namespace litelens
