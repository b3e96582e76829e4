#include "ui/compare/compare_charts.h"

#include <QAction>
#include <cmath>

#include "core/compare/comparison_tables.h"
#include "core/formats/open_model.h"
#include "core/model/affine.h"
#include "ui/plots/histogram_plot.h"
#include "ui/plots/series_plot.h"
#include "ui/theme/text.h"

namespace litelens::ui {

CompareCharts::CompareCharts(const Document& document, QWidget* parent)
    : QSplitter(parent), errors_(new SeriesPlot(this)), histograms_(new HistogramPlot(this)) {
  setChildrenCollapsible(false);
  errors_->set_picture_path(document.suggested_path("_error.png"));
  histograms_->set_picture_path(document.suggested_path("_histograms.png"));
  errors_->setAccessibleName(tr("Error along the network"));
  errors_->set_axis_titles(tr("Activations along the network"), tr("SQNR, dB"));
  errors_->set_describer([this](int row) {
    if (!measurement_ || row >= std::ssize(measurement_->rows)) return QString();
    return qtext(row_source_text(*comparison_, measurement_->rows[row]));
  });
  // Clipping shows in the tails, which a linear scale hides.
  histograms_->log_action()->setChecked(true);
  histograms_->setAccessibleName(tr("Histograms of the reference and the candidate"));
  for (Plot* plot : std::initializer_list<Plot*>{errors_, histograms_}) {
    plot->set_empty_text(tr("Waiting for the first sample"));
    plot->set_save_check([&document](const auto& path) { document.overwrite_guard()(path); });
  }
  connect(errors_, &SeriesPlot::position_chosen, this, &CompareCharts::row_chosen);
}

void CompareCharts::set_results(ComparisonPtr comparison, MeasurementPtr measurement) {
  if (!measurement) {
    chosen_row_ = shown_row_ = kNone;
    errors_->reset_zoom_action()->trigger();
  }
  comparison_ = std::move(comparison);
  measurement_ = std::move(measurement);
  show_errors();
  show_histograms();
}

void CompareCharts::set_row(int row) {
  chosen_row_ = row;
  show_histograms();
}

void CompareCharts::resizeEvent(QResizeEvent* event) {
  setOrientation(width() > 2 * height() ? Qt::Horizontal : Qt::Vertical);
  QSplitter::resizeEvent(event);
}

void CompareCharts::show_errors() {
  if (!measurement_) return errors_->set_series({});
  Series own{tr("Own"), Series::Style::Line};
  Series accumulated{tr("Accumulated"), Series::Style::Line};
  std::vector<int> nodes;
  for (const ActivationError& row : measurement_->rows) {
    nodes.push_back(row.candidate.op);
    own.values.push_back(row.sums.own.sqnr_db());
    accumulated.values.push_back(row.sums.accumulated.sqnr_db());
  }
  errors_->set_nodes(std::move(nodes));
  if (std::ranges::any_of(own.values, [](double db) { return std::isfinite(db); })) {
    return errors_->set_series({std::move(own), std::move(accumulated)});
  }
  errors_->set_empty_text(qtext(culprit_text(*comparison_, *measurement_)));
  errors_->set_series({});
}

void CompareCharts::show_histograms() {
  if (!measurement_ || measurement_->rows.empty()) return histograms_->set_series({});
  const int index = chosen_row_ == kNone ? measurement_->ranking[0] : chosen_row_;
  if (std::exchange(shown_row_, index) != index) histograms_->reset_zoom_action()->trigger();
  errors_->set_current(index);
  const ActivationError& row = measurement_->rows[index];
  const TwinHistogram& histogram = row.sums.histogram;
  histograms_->set_axis_titles(tr("Values of %1").arg(qtext(row_source_text(*comparison_, row))),
                               {});
  if (histogram.empty()) {
    histograms_->set_empty_text(tr("This pair has no values to compare"));
    return histograms_->set_series({});
  }
  std::vector<HistogramMarker> limits;
  if (row.step > 0) {
    const Tensor& tensor = comparison_->candidate_graph().tensors[row.candidate.tensor];
    const ValueRange range = affine_of(tensor.quantization).range(tensor.type);
    for (const double limit : {range.min, range.max}) {
      if (limit < histogram.min() || limit > histogram.max()) continue;
      limits.push_back({HistogramMarker::Kind::Quantization, tr("limit"), limit});
    }
  }
  histograms_->set_series(
      {{tr("Reference"), histogram.min(), histogram.max(), histogram.reference()},
       {tr("Candidate"), histogram.min(), histogram.max(), histogram.candidate()}},
      std::move(limits));
}

}  // namespace litelens::ui
