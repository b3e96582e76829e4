#include "ui/plots/histogram_plot.h"

#include <QAction>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "ui/plots/brief_text.h"
#include "ui/plots/plot_canvas.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// The drawing library refuses wider ranges, which only float64 can reach.
constexpr double kFarthestValue = 1e240;

// A quantization range this many times wider than the data would squeeze the data into a line.
constexpr double kWidestMarkedRange = 8;

double total_count(const HistogramSeries& series) {
  return static_cast<double>(
      std::accumulate(series.counts.begin(), series.counts.end(), std::uint64_t{0}));
}

Interval data_extent(const std::vector<HistogramSeries>& all) {
  Interval extent{all.front().min, all.front().max};
  for (const HistogramSeries& series : all) {
    extent = {std::min(extent.low, series.min), std::max(extent.high, series.max)};
  }
  if (extent.low < extent.high) return extent;
  const double half = extent.low == 0 ? 1 : std::abs(extent.low) / 2;
  return {extent.low - half, extent.high + half};
}

// Where a series' bins lie. A single value gets one narrow bin round it.
struct BinLayout {
  BinLayout(const HistogramSeries& series, Interval extent)
      : start(series.min), count(static_cast<std::ptrdiff_t>(series.counts.size())) {
    width = (series.max - series.min) / static_cast<double>(count);
    if (series.min == series.max) {
      width = (extent.high - extent.low) / 100;
      start -= width / 2;
    }
  }

  double edge(std::ptrdiff_t bin) const { return start + width * static_cast<double>(bin); }
  std::ptrdiff_t bin_at(double x) const {
    return static_cast<std::ptrdiff_t>(
        std::clamp(std::floor((x - start) / width), -1.0, static_cast<double>(count)));
  }

  double start;
  std::ptrdiff_t count;
  double width;
};

struct Outline {
  std::vector<double> edges;
  std::vector<double> heights;
};

// Bins that share a pixel are drawn as their tallest, so that no spike is lost.
Outline visible_outline(const HistogramSeries& series, const BinLayout& bins, Interval x,
                        int pixels, double factor) {
  Outline outline;
  const std::ptrdiff_t first = std::max<std::ptrdiff_t>(bins.bin_at(x.low), 0);
  const std::ptrdiff_t end = std::min(bins.bin_at(x.high) + 1, bins.count);
  const std::ptrdiff_t merged = std::max<std::ptrdiff_t>(1, (end - first) / std::max(pixels, 1));
  for (std::ptrdiff_t bin = first; bin < end; bin += merged) {
    const auto from = series.counts.begin() + bin;
    const std::uint64_t tallest = *std::max_element(from, from + std::min(merged, end - bin));
    outline.edges.push_back(std::max(bins.edge(bin), x.low));
    outline.heights.push_back(static_cast<double>(tallest) * factor);
  }
  outline.edges.push_back(std::min(bins.edge(end), x.high));
  return outline;
}

// ReLU sends half of all values to one bin, which would flatten the others. Returns a height that
// shows those well, and is below the tallest only if there is such a spike.
double height_without_spike(const Outline& outline) {
  constexpr std::size_t kFewestBars = 12;
  std::vector<double> bars = outline.heights;
  std::erase(bars, 0.0);
  if (bars.empty()) return 0;
  if (bars.size() < kFewestBars) return std::ranges::max(bars);
  std::ranges::partial_sort(bars, bars.begin() + 2, std::greater());
  return bars[0] > bars[1] * 3 ? bars[1] * 1.3 : bars[0];
}

void mark_spike(PlotCanvas& canvas, const Outline& outline, double top, const QString& label) {
  const auto spike = std::ranges::max_element(outline.heights);
  if (spike == outline.heights.end() || *spike <= top) return;
  const auto bar = spike - outline.heights.begin();
  canvas.add_cut((outline.edges[bar] + outline.edges[bar + 1]) / 2, true, label);
}

QPen marker_pen(HistogramMarker::Kind kind) {
  if (kind == HistogramMarker::Kind::Quantization) return {colors().error, 1, Qt::DashLine};
  return {colors().muted, 1,
          kind == HistogramMarker::Kind::Percentile ? Qt::DotLine : Qt::SolidLine};
}

}  // namespace

HistogramPlot::HistogramPlot(QWidget* parent) : Plot(parent) { setAccessibleName(tr("Histogram")); }

void HistogramPlot::set_series(std::vector<HistogramSeries> series,
                               std::vector<HistogramMarker> markers) {
  std::erase_if(series, [](const HistogramSeries& one) {
    return total_count(one) == 0 || !(one.min <= one.max) ||
           std::max(-one.min, one.max) > kFarthestValue;
  });
  for (HistogramSeries& one : series) {
    if (one.max - one.min < 1 / kFarthestValue) {
      one.max = one.min;
      one.counts = {static_cast<std::uint64_t>(total_count(one))};
    }
  }
  series_ = std::move(series);
  markers_ = std::move(markers);
  invalidate();
}

Interval HistogramPlot::full_x() const {
  const Interval data = data_extent(series_);
  const double reach = (data.high - data.low) * kWidestMarkedRange;
  Interval x = data;
  for (const HistogramMarker& marker : markers_) {
    if (marker.value > data.high - reach && marker.value < data.low + reach) {
      x = {std::min(x.low, marker.value), std::max(x.high, marker.value)};
    }
  }
  const bool lone_bar = series_.size() == 1 && series_.front().counts.size() == 1 &&
                        series_.front().min < series_.front().max;
  const double margin =
      std::max((x.high - x.low) * 0.02, lone_bar ? 3 * (data.high - data.low) : 0);
  return {x.low - margin, x.high + margin};
}

double HistogramPlot::smallest_span() const {
  const Interval extent = data_extent(series_);
  double span = extent.high - extent.low;
  for (const HistogramSeries& series : series_) {
    span = std::min(span, BinLayout(series, extent).width * 4);
  }
  return std::max(span, std::max(std::abs(extent.low), std::abs(extent.high)) * 1e-12);
}

void HistogramPlot::draw(PlotCanvas& canvas, Interval x) {
  const bool overlaid = series_.size() > 1;
  const Interval extent = data_extent(series_);
  std::vector<Outline> outlines;
  Interval heights{INFINITY, 0};
  for (const HistogramSeries& series : series_) {
    const BinLayout bins(series, extent);
    const double factor = overlaid ? 1 / (total_count(series) * bins.width) : 1;
    outlines.push_back(visible_outline(series, bins, x, canvas.width(), factor));
    for (const double height : outlines.back().heights) {
      if (height > 0) heights = {std::min(heights.low, height), std::max(heights.high, height)};
    }
  }
  if (heights.high == 0) heights = {1, 1};

  using Scale = PlotCanvas::Scale;
  canvas.set_x(x, false);
  if (!log_action()->isChecked()) {
    double top = 0;
    for (const Outline& outline : outlines) top = std::max(top, height_without_spike(outline));
    canvas.set_y({0, top > 0 ? top : 1}, overlaid ? Scale::Linear : Scale::Counts);
    const QString share = share_text(heights.high / total_count(series_.front()));
    for (const Outline& outline : outlines) {
      mark_spike(canvas, outline, top, overlaid ? QString() : tr("%1 in this bin").arg(share));
    }
  } else if (overlaid) {
    canvas.set_y({std::min(heights.low / 2, heights.high / 10), heights.high}, Scale::Log);
  } else {
    canvas.set_y({0.5, heights.high}, Scale::LogCounts);
  }
  for (int i = static_cast<int>(series_.size()) - 1; i >= 0; --i) {
    canvas.add_steps(outlines[i].edges, outlines[i].heights, series_color(i),
                     overlaid ? 0.25 : 0.55);
  }
  for (int i = 0; overlaid && i < std::ssize(series_); ++i) {
    canvas.add_legend_entry(series_[i].name, series_color(i));
  }
  for (const HistogramMarker& marker : markers_) {
    canvas.add_marker(marker.value, marker.label, marker_pen(marker.kind));
  }
}

std::optional<Plot::ReadOut> HistogramPlot::read_out_at(double x, double units_per_pixel) const {
  std::optional<Interval> described;
  QStringList lines;
  for (const HistogramSeries& series : series_) {
    const BinLayout bins(series, data_extent(series_));
    const std::ptrdiff_t bin = bins.bin_at(x);
    if (bin < 0 || bin >= bins.count) continue;
    const std::uint64_t count = series.counts[bin];
    const Interval span{bins.edge(bin), bins.edge(bin + 1)};
    const QString range =
        series.min == series.max
            ? brief_number(series.min, 7)
            : tr("%1 to %2")
                  .arg(number_at_step(span.low, bins.width), number_at_step(span.high, bins.width));
    const QString amount =
        (count == 1 ? tr("%1 value (%2)") : tr("%1 values (%2)"))
            .arg(count_text(count), share_text(static_cast<double>(count) / total_count(series)));
    if (series_.size() > 1) {
      lines << series.name << "    " + range + ": " + amount;
    } else {
      lines << range << amount;
    }
    if (!described) described = span;
  }
  for (const HistogramMarker& marker : markers_) {
    if (std::abs(marker.value - x) > units_per_pixel * 4) continue;
    const bool estimated = marker.kind == HistogramMarker::Kind::Percentile;
    lines << marker.label + (estimated ? " ≈ " : " = ") +
                 brief_number(marker.value, estimated ? 3 : 7);
    if (!described) described = Interval{marker.value, marker.value};
  }
  if (!described) return std::nullopt;
  return ReadOut{lines.join('\n'), *described};
}

}  // namespace litelens::ui
