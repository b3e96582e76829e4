#pragma once

#include <QSplitter>

#include "core/compare/measurement.h"
#include "ui/document/document.h"

namespace litelens::ui {

class HistogramPlot;
class SeriesPlot;

// Error along the network, and one pair's two histograms overlaid.
class CompareCharts : public QSplitter {
  Q_OBJECT
 public:
  explicit CompareCharts(const Document& document, QWidget* parent = nullptr);

  // `measurement` may be null.
  void set_results(ComparisonPtr comparison, MeasurementPtr measurement);

  // A row of the measurement. Without one, the first of the ranking is shown.
  void set_row(int row);

 signals:
  void row_chosen(int row);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void show_errors();
  void show_histograms();

  ComparisonPtr comparison_;
  MeasurementPtr measurement_;
  int chosen_row_ = kNone;
  int shown_row_ = kNone;
  SeriesPlot* errors_;
  HistogramPlot* histograms_;
};

}  // namespace litelens::ui
