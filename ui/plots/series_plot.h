#pragma once

#include <QMap>
#include <vector>

#include "ui/plots/plot.h"

namespace litelens::ui {

// One value, or one range, at each position. NaN and infinity leave a gap.
struct Series {
  enum class Style {
    Line,   // Through `values`.
    Bars,   // From zero to `values`.
    Range,  // From `lows` to `values`.
  };
  QString name;  // Plain text, for the legend that several series get.
  Style style = Style::Line;
  std::vector<double> values;
  std::vector<double> lows;
  int color = -1;      // For series_color(); by default the series' position in the list.
  bool faint = false;  // A backdrop for the series after it.
};

// Series over positions 0, 1, 2...: tensors along a network, or channels. Positions that share a
// pixel are merged, so any number of them draws quickly. The log scale keeps zero and the sign.
class SeriesPlot : public Plot {
  Q_OBJECT

 public:
  explicit SeriesPlot(QWidget* parent = nullptr);

  // Keeps the zoom, for live updates.
  void set_series(std::vector<Series> series);

  // The first lines of a position's read-out, such as its tensor's name, in plain text.
  void set_describer(std::function<QString(int position)> describe);

  // For tensors along a network: the axis names each position's node, which is kNone for an input.
  void set_nodes(std::vector<int> nodes);
  QMap<double, QString> x_ticks(Interval x, int wanted) const;

  // Highlights a position, or none for -1. Emits nothing.
  void set_current(int position);
  int current() const { return current_; }

  const std::vector<Series>& series() const { return series_; }
  int position_count() const { return count_; }
  bool is_empty() const override { return count_ == 0; }

 signals:
  // By a click, or by the Left and Right keys.
  void position_chosen(int position);

 protected:
  Interval full_x() const override;
  double smallest_span() const override;
  void draw(PlotCanvas& canvas, Interval x) override;
  std::optional<ReadOut> read_out_at(double x, double units_per_pixel) const override;
  void click_at(double x, double units_per_pixel) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  int position_near(double x, double units_per_pixel) const;
  void choose(int position);

  std::vector<Series> series_;
  std::function<QString(int)> describe_;
  std::vector<int> nodes_;
  int count_ = 0;
  int current_ = -1;
};

}  // namespace litelens::ui
