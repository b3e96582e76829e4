#pragma once

#include <QMap>
#include <QPen>
#include <memory>
#include <vector>

#include "ui/plots/plot.h"

class QCustomPlot;

namespace litelens::ui {

// One chart's axes and shapes, drawn by QCustomPlot onto a pixmap or into a file alike. This is
// the only user of qcustomplot.h, which is slow to compile.
class PlotCanvas {
 public:
  enum class Scale {
    Linear,
    Counts,     // Whole numbers, labelled "20k".
    LogCounts,  // Above zero.
    Log,        // Above zero.
    SignedLog,  // Linear within `linear_below` of zero.
  };

  struct Box {
    Interval x;
    Interval y;
  };

  PlotCanvas();
  ~PlotCanvas();
  PlotCanvas(const PlotCanvas&) = delete;
  PlotCanvas& operator=(const PlotCanvas&) = delete;

  // Starts an empty chart. Set both axes before adding to it.
  void begin(QSize size, const QFont& font);
  void set_titles(const QString& x, const QString& y);
  void set_x(Interval range, bool whole_numbers);
  void set_x(Interval range, const QMap<double, QString>& ticks);
  int wanted_x_ticks() const;
  void set_y(Interval range, Scale scale, double linear_below = 1);

  // A filled outline; `edges` has one more entry than `heights`.
  void add_steps(const std::vector<double>& edges, const std::vector<double>& heights, QColor color,
                 double opacity);
  void add_line(const std::vector<double>& x, const std::vector<double>& y, QColor color,
                bool dots);

  // A box is never drawn thinner than a pixel.
  void add_boxes(const std::vector<Box>& boxes, QColor color);
  void add_highlight(Interval x, QColor color);

  // Labels go above the chart. One that would cover an earlier one is left out.
  void add_marker(double x, const QString& label, const QPen& pen);

  // An arrow at the top or the bottom edge, for a bar that goes on beyond it.
  void add_cut(double x, bool upwards, const QString& label = {});
  void add_legend_entry(const QString& name, QColor color);

  // Returns the area inside the axes.
  QRect render(QPaintDevice& device);

  int width() const { return size_.width(); }

 private:
  class Shapes;

  double placed_y(double value) const;

  std::unique_ptr<QCustomPlot> plot_;
  Shapes* shapes_;  // Owned by the plot.
  QSize size_;
  Scale scale_ = Scale::Linear;
  double linear_below_ = 1;
};

}  // namespace litelens::ui
