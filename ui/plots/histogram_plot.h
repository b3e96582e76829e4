#pragma once

#include <cstdint>
#include <vector>

#include "ui/plots/plot.h"

namespace litelens::ui {

// Counts in equal parts of [min, max]. If min equals max, every value is that one.
struct HistogramSeries {
  QString name;  // Plain text, for the legend that several series get.
  double min = 0;
  double max = 0;
  std::vector<std::uint64_t> counts;
};

// A labelled vertical line.
struct HistogramMarker {
  enum class Kind { Extreme, Percentile, Quantization };
  Kind kind = Kind::Extreme;
  QString label;
  double value = 0;
};

// One series shows counts. Several are overlaid as densities, so that different totals and bin
// widths compare fairly.
class HistogramPlot : public Plot {
  Q_OBJECT

 public:
  explicit HistogramPlot(QWidget* parent = nullptr);

  // Keeps the zoom, for live updates; trigger reset_zoom_action() for another tensor.
  void set_series(std::vector<HistogramSeries> series, std::vector<HistogramMarker> markers = {});

  const std::vector<HistogramSeries>& series() const { return series_; }
  const std::vector<HistogramMarker>& markers() const { return markers_; }
  bool is_empty() const override { return series_.empty(); }

 protected:
  Interval full_x() const override;
  double smallest_span() const override;
  void draw(PlotCanvas& canvas, Interval x) override;
  std::optional<ReadOut> read_out_at(double x, double units_per_pixel) const override;

 private:
  std::vector<HistogramSeries> series_;
  std::vector<HistogramMarker> markers_;
};

}  // namespace litelens::ui
