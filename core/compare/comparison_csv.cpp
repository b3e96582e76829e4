#include "core/compare/comparison_csv.h"

#include <cmath>

#include "core/base/text.h"
#include "core/compare/comparison_tables.h"

namespace litelens {
namespace {

constexpr std::string_view kComparisonHeader =
    "kind,rank,subgraph,operator,operator_name,tensor,tensor_name,"
    "reference_subgraph,reference_operator,reference_operator_name,reference_tensor,"
    "reference_tensor_name,values,sqnr_db,rmse,rmse_steps,max_error,cosine,"
    "own_sqnr_db,own_rmse,own_rmse_steps,own_max_error,own_cosine,"
    "clipped,top1_agreement,caused_by_tensor,before,after\n";

class ComparisonCsvLine {
 public:
  ComparisonCsvLine(const Comparison& comparison, std::string_view kind, int rank,
                    const ComparisonTable::Places& places)
      : text_(kind) {
    index(rank);
    place(*comparison.candidate, places.candidate);
    place(*comparison.reference, places.reference);
  }

  ComparisonCsvLine& blank(std::size_t cells) {
    text_.append(cells, ',');
    return *this;
  }
  ComparisonCsvLine& text(std::string_view value) { return cell(spreadsheet_cell(value)); }
  ComparisonCsvLine& index(std::int64_t value) {
    return value == kNone ? blank(1) : cell(std::to_string(value));
  }
  ComparisonCsvLine& number(double value) {
    return std::isnan(value) ? blank(1) : cell(fmt::format("{:.9g}", value));
  }
  ComparisonCsvLine& figures(const ErrorSums& error, double step) {
    number(error.sqnr_db()).number(error.rmse()).number(error.rmse_in_steps(step));
    return number(error.count == 0 ? std::nan("") : error.max_error).number(error.cosine());
  }
  std::string finish() const { return text_ + "\n"; }

 private:
  ComparisonCsvLine& cell(const std::string& value) {
    text_ += "," + value;
    return *this;
  }

  void place(const Model& model, const std::optional<Place>& place) {
    if (!place) {
      blank(5);
      return;
    }
    const Subgraph& graph = model.subgraphs[place->subgraph];
    index(place->subgraph).index(place->op);
    text(place->op == kNone ? "" : graph.operators[place->op].name).index(place->tensor);
    text(place->tensor == kNone ? "" : graph.tensors[place->tensor].name);
  }

  std::string text_;
};

}  // namespace

std::string comparison_csv(const Comparison& comparison, const Measurement* measurement) {
  std::string csv(kComparisonHeader);
  for (int rank = 0; measurement != nullptr && rank < std::ssize(measurement->ranking); ++rank) {
    const ActivationError& row = measurement->rows[measurement->ranking[rank]];
    ComparisonCsvLine line(comparison, "activation", rank + 1, {row.reference, row.candidate});
    line.index(static_cast<std::int64_t>(row.sums.accumulated.count));
    line.figures(row.sums.accumulated, row.step).figures(row.sums.own, row.step);
    line.number(row.clipped_share()).number(row.top1_agreement());
    line.index(row.cause == kNone ? kNone : measurement->rows[row.cause].candidate.tensor);
    csv += line.blank(2).finish();
  }
  int rank = 0;
  for (const WeightError& weight : comparison.weights) {
    ComparisonCsvLine line(comparison, "weight", ++rank, {weight.reference, weight.candidate});
    line.index(static_cast<std::int64_t>(weight.error.count));
    csv += line.figures(weight.error, weight.step).blank(10).finish();
  }
  for (const Change& change : comparison.changes) {
    ComparisonCsvLine line(comparison, change_kind_name(change.kind), kNone,
                           {change.reference, change.candidate});
    csv += line.blank(14).text(change.before).text(change.after).finish();
  }
  const ComparisonTable unpaired = unpaired_table(comparison);
  for (std::size_t row = 0; row < unpaired.rows; ++row) {
    csv +=
        ComparisonCsvLine(comparison, "unpaired", kNone, unpaired.places(row)).blank(16).finish();
  }
  return csv;
}

}  // namespace litelens
