#include "ui/plots/series_plot.h"

#include <QAction>
#include <QKeyEvent>
#include <algorithm>
#include <cmath>

#include "core/model/numbering.h"
#include "ui/plots/brief_text.h"
#include "ui/plots/plot_canvas.h"
#include "ui/plots/plot_ticks.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// Empty (low above high) where a series has a gap.
constexpr Interval kNothing{INFINITY, -INFINITY};

Interval joined(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval extent_at(const Series& series, int position) {
  if (position >= std::ssize(series.values)) return kNothing;
  const double value = series.values[position];
  double other = series.style == Series::Style::Bars ? 0 : value;
  if (series.style == Series::Style::Range && position < std::ssize(series.lows)) {
    other = series.lows[position];
  }
  if (!std::isfinite(value) || !std::isfinite(other)) return kNothing;
  return {std::max(std::min(value, other), -1e240), std::min(std::max(value, other), 1e240)};
}

// One box for each `merged` positions from `first` on.
std::vector<PlotCanvas::Box> merged_boxes(const Series& series, int first, int end, int merged,
                                          double gap) {
  std::vector<PlotCanvas::Box> boxes;
  for (int start = first; start < end; start += merged) {
    const int stop = std::min(start + merged, end);
    Interval y = kNothing;
    for (int position = start; position < stop; ++position) {
      y = joined(y, extent_at(series, position));
    }
    if (y.low <= y.high) boxes.push_back({{start - 0.5 + gap, stop - 0.5 - gap}, y});
  }
  return boxes;
}

void draw_series_line(PlotCanvas& canvas, const std::vector<PlotCanvas::Box>& boxes, QColor color,
                      bool dots) {
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const PlotCanvas::Box& box = boxes[i];
    const double centre = (box.x.low + box.x.high) / 2;
    const bool after_gap = i > 0 && box.x.low - boxes[i - 1].x.high > 0.9;
    x.insert(x.end(), {centre, centre, centre});
    y.insert(y.end(), {after_gap ? NAN : box.y.low, box.y.low, box.y.high});
  }
  canvas.add_line(x, y, color, dots);
}

// Ascending, without zeros.
std::vector<double> box_magnitudes(const std::vector<std::vector<PlotCanvas::Box>>& all) {
  std::vector<double> sizes;
  for (const auto& boxes : all) {
    for (const PlotCanvas::Box& box : boxes) {
      const double size = std::max(std::abs(box.y.low), std::abs(box.y.high));
      if (size > 1e-60) sizes.push_back(size);
    }
  }
  std::ranges::sort(sizes);
  return sizes;
}

// A decade below the smaller magnitudes, where a signed log scale turns linear.
double linear_threshold(const std::vector<double>& sizes) {
  return sizes.empty() ? 1 : std::pow(10.0, std::floor(std::log10(sizes[sizes.size() / 10])) - 1);
}

// An attention mask reaches FLT_MAX and would flatten every other range. Returns the magnitude
// before a jump by `factor` that only a minority makes, or else infinity.
double ordinary_limit(const std::vector<double>& sizes, double factor) {
  for (std::size_t i = sizes.size() * 2 / 3; i + 1 < sizes.size(); ++i) {
    if (sizes[i + 1] > std::max(sizes[i], 1.0) * factor) return sizes[i];
  }
  return INFINITY;
}

}  // namespace

SeriesPlot::SeriesPlot(QWidget* parent) : Plot(parent) { setAccessibleName(tr("Chart")); }

void SeriesPlot::set_series(std::vector<Series> series) {
  series_ = std::move(series);
  count_ = 0;
  for (const Series& one : series_) count_ = std::max(count_, static_cast<int>(one.values.size()));
  invalidate();
}

void SeriesPlot::set_describer(std::function<QString(int)> describe) {
  describe_ = std::move(describe);
}

void SeriesPlot::set_nodes(std::vector<int> nodes) {
  nodes_ = std::move(nodes);
  invalidate();
}

QMap<double, QString> SeriesPlot::x_ticks(Interval x, int wanted) const {
  if (nodes_.empty()) return whole_ticks(x, wanted);
  // "node 1234" needs more room than a number.
  const QMap<double, QString> positions = whole_ticks(x, std::max(2, wanted * 2 / 3));
  QMap<double, QString> ticks;
  for (auto at = positions.keyBegin(); at != positions.keyEnd(); ++at) {
    if (*at < 0 || *at >= static_cast<double>(nodes_.size())) continue;
    const int node = nodes_[static_cast<std::size_t>(*at)];
    ticks[*at] = node < 0 ? tr("input") : QString::fromStdString(node_number(node));
  }
  return ticks;
}

void SeriesPlot::set_current(int position) {
  if (std::exchange(current_, position) == position) return;
  if (position >= 0 && position < count_) reveal(position);
  invalidate();
}

Interval SeriesPlot::full_x() const {
  const double margin = 0.5 + std::max(0, 8 - count_) / 2.0 + count_ * 0.004;
  return {-margin, count_ - 1 + margin};
}

double SeriesPlot::smallest_span() const { return 6; }

void SeriesPlot::draw(PlotCanvas& canvas, Interval x) {
  const double per_pixel = (x.high - x.low) / std::max(canvas.width(), 1);
  const int merged = std::max(1, static_cast<int>(per_pixel));
  // Groups start at multiples of their size, or they would shimmer during a pan.
  const int first = std::max(0, static_cast<int>(std::floor(x.low))) / merged * merged;
  const int end = std::min(count_, static_cast<int>(std::ceil(x.high)) + 1);
  const double gap = per_pixel < 0.25 ? 0.16 : 0;

  std::vector<std::vector<PlotCanvas::Box>> boxes;
  boxes.reserve(series_.size());
  for (const Series& series : series_) {
    boxes.push_back(merged_boxes(series, first, end, merged, gap));
  }
  const bool log = log_action()->isChecked();
  const std::vector<double> sizes = box_magnitudes(boxes);
  const double limit = ordinary_limit(sizes, log ? 1e12 : 1e3);
  Interval y{0, 0};
  for (const auto& of_series : boxes) {
    for (const PlotCanvas::Box& box : of_series) {
      y = joined(y, {std::max(box.y.low, -limit), std::min(box.y.high, limit)});
      if (box.y.low < -limit) canvas.add_cut((box.x.low + box.x.high) / 2, false);
      if (box.y.high > limit) canvas.add_cut((box.x.low + box.x.high) / 2, true);
    }
  }
  if (y.high - y.low < 1e-240) y.high = 1;

  canvas.set_x(x, x_ticks(x, canvas.wanted_x_ticks()));
  canvas.set_y(y, log ? PlotCanvas::Scale::SignedLog : PlotCanvas::Scale::Linear,
               linear_threshold(sizes));
  if (current_ >= 0 && current_ < count_) {
    const double half = std::max(0.5, per_pixel * 2);
    canvas.add_highlight({current_ - half, current_ + half}, series_color(1));
  }
  for (int i = 0; i < std::ssize(series_); ++i) {
    const Series& series = series_[i];
    QColor color = series_color(series.color < 0 ? i : series.color);
    if (series.faint) color = blend_colors(colors().surface, color, 0.3);
    if (series_.size() > 1) canvas.add_legend_entry(series.name, color);
    if (series.style == Series::Style::Line) {
      draw_series_line(canvas, boxes[i], color, per_pixel < 0.2);
    } else {
      canvas.add_boxes(boxes[i], color);
    }
  }
}

// Of the positions under one pixel, the one that stands out: that is what the eye aimed at.
int SeriesPlot::position_near(double x, double units_per_pixel) const {
  const auto bounded = [this](double at) {
    return static_cast<int>(std::clamp(std::round(at), 0.0, count_ - 1.0));
  };
  int best = bounded(x);
  if (units_per_pixel <= 1) return best;
  double largest = 0;
  for (int at = bounded(x - units_per_pixel); at <= bounded(x + units_per_pixel); ++at) {
    for (const Series& series : series_) {
      const Interval y = extent_at(series, at);
      if (series.faint || std::max(-y.low, y.high) <= largest) continue;
      largest = std::max(-y.low, y.high);
      best = at;
    }
  }
  return best;
}

std::optional<Plot::ReadOut> SeriesPlot::read_out_at(double x, double units_per_pixel) const {
  const int position = position_near(x, units_per_pixel);
  QStringList lines{describe_ ? describe_(position) : QString::number(position)};
  for (const Series& series : series_) {
    if (position >= std::ssize(series.values) || std::isnan(series.values[position])) continue;
    QString text = brief_number(series.values[position], 5);
    if (series.style == Series::Style::Range && position < std::ssize(series.lows)) {
      text = tr("%1 to %2").arg(brief_number(series.lows[position], 5), text);
    }
    lines << (series.name.isEmpty() ? text : series.name + ": " + text);
  }
  return ReadOut{lines.join('\n'), {position - 0.5, position + 0.5}};
}

void SeriesPlot::choose(int position) {
  set_current(position);
  emit position_chosen(position);
}

void SeriesPlot::click_at(double x, double units_per_pixel) {
  choose(position_near(x, units_per_pixel));
}

void SeriesPlot::keyPressEvent(QKeyEvent* event) {
  if (!is_empty() && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
    choose(std::clamp(current_ + (event->key() == Qt::Key_Left ? -1 : 1), 0, count_ - 1));
  } else {
    Plot::keyPressEvent(event);
  }
}

}  // namespace litelens::ui
