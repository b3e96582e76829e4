#include <cmath>

#include "app/commands/common/model_json.h"
#include "app/commands/compare/comparison_output.h"
#include "core/compare/comparison_tables.h"

namespace litelens {
namespace {

void write_both_places(JsonWriter& json, const Comparison& comparison,
                       const ComparisonTable::Places& places) {
  const auto write = [&](std::string_view key, const Model& model,
                         const std::optional<Place>& place) {
    if (!place) {
      json.key(key).null();
      return;
    }
    write_place_fields(json.key(key).object(), model, *place);
    json.end();
  };
  write("reference", *comparison.reference, places.reference);
  write("candidate", *comparison.candidate, places.candidate);
}

void write_error_figures(JsonWriter& json, std::string_view key, const ErrorSums& error,
                         double step) {
  json.key(key).object().field("values", error.count).field("exact", error.is_exact());
  json.field("sqnr_db", error.sqnr_db()).field("rmse", error.rmse());
  json.field("rmse_steps", error.rmse_in_steps(step));
  json.field("max_error", error.count == 0 ? std::nan("") : error.max_error);
  json.field("cosine", error.cosine()).field("non_finite", error.non_finite).end();
}

void write_activation_errors(JsonWriter& json, const Comparison& comparison,
                             const Measurement& measurement) {
  int rank = 0;
  for (const int index : measurement.ranking) {
    const ActivationError& row = measurement.rows[index];
    json.object().field("rank", ++rank);
    write_both_places(json, comparison, {row.reference, row.candidate});
    write_error_figures(json, "own", row.sums.own, row.step);
    write_error_figures(json, "accumulated", row.sums.accumulated, row.step);
    json.field("clipped", row.clipped_share()).field("clipped_low", row.sums.clipped_low);
    json.field("clipped_high", row.sums.clipped_high).field("is_output", row.is_output);
    json.field("top1_agreement", row.top1_agreement());
    std::optional<int> cause;
    if (row.cause != kNone) cause = measurement.rows[row.cause].candidate.tensor;
    json.field("caused_by_tensor", cause).field("skipped_samples", row.sums.skipped_samples).end();
  }
}

}  // namespace

void print_comparison_json(const Comparison& comparison, const Measurement* measurement) {
  JsonWriter json;
  json.object().field("reference", comparison.reference->source.label());
  json.field("candidate", comparison.candidate->source.label());
  json.field("samples", measurement == nullptr ? 0 : measurement->samples);
  json.field("warnings", comparison_warnings(comparison, measurement)).key("activations").array();
  if (measurement != nullptr) write_activation_errors(json, comparison, *measurement);
  json.end().key("weights").array();
  for (const WeightError& weight : comparison.weights) {
    write_both_places(json.object(), comparison, {weight.reference, weight.candidate});
    write_error_figures(json, "error", weight.error, weight.step);
    json.end();
  }
  json.end().key("changes").array();
  for (const Change& change : comparison.changes) {
    json.object().field("kind", change_kind_name(change.kind));
    write_both_places(json, comparison, {change.reference, change.candidate});
    json.field("before", change.before).field("after", change.after).end();
  }
  json.end().key("unpaired").array();
  const ComparisonTable unpaired = unpaired_table(comparison);
  for (std::size_t row = 0; row < unpaired.rows; ++row) {
    write_both_places(json.object(), comparison, unpaired.places(row));
    json.end();
  }
  json.end().end();
}

}  // namespace litelens
