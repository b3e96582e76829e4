#pragma once

#include <QPixmap>
#include <QWidget>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "ui/plots/plot_colors.h"

class QAction;

namespace litelens::ui {

class PlotCanvas;

struct Interval {
  double low = 0;
  double high = 0;

  bool operator==(const Interval&) const = default;
};

// What every chart shares. The wheel zooms at the pointer, a drag pans, a double click shows
// everything again, and values are read out under the pointer. Colours follow the theme. Data
// can be set at any rate: a chart draws only when it is painted, so a hidden one costs nothing.
class Plot : public QWidget {
  Q_OBJECT

 public:
  ~Plot() override;

  // Shown in place of the chart while it has no data.
  void set_empty_text(const QString& text);
  void set_axis_titles(const QString& x, const QString& y);

  // These three are also in the chart's context menu.
  QAction* log_action() const { return log_action_; }
  QAction* reset_zoom_action() const { return reset_zoom_action_; }
  QAction* save_action() const { return save_action_; }

  // PNG or SVG by the file's suffix. Throws Error.
  void save_picture(const std::filesystem::path& path);

  // The name that the save dialog offers, and a check of the chosen one that may throw Error.
  void set_picture_path(std::filesystem::path path) { picture_path_ = std::move(path); }
  void set_save_check(std::function<void(const std::filesystem::path&)> check);

  virtual bool is_empty() const = 0;
  Interval visible_x() const;
  QString read_out() const { return read_out_; }

  // Where a value of the horizontal axis is, half-way up the chart.
  QPoint position_of(double x);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 signals:
  void drawn();

 protected:
  explicit Plot(QWidget* parent);

  // For data that has changed.
  void invalidate();

  // Pans, if zoomed in, so that `x` is in view.
  void reveal(double x);

  // How far up the axes the pointer is, from 0 to 1, for read_out_at() and click_at().
  double pointer_height() const;

  virtual Interval full_x() const = 0;
  virtual double smallest_span() const = 0;
  virtual void draw(PlotCanvas& canvas, Interval x) = 0;

  // What lies under the pointer: lines of plain text, and the stretch of the axis they describe.
  struct ReadOut {
    QString text;
    Interval x;
  };
  virtual std::optional<ReadOut> read_out_at(double x, double units_per_pixel) const = 0;
  virtual void click_at(double /*x*/, double /*units_per_pixel*/) {}

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  PlotCanvas& prepared_canvas(QSize size);
  bool refresh_picture();
  void paint_read_out(QPainter& painter);
  void ask_and_save();
  void show_x(Interval x);
  void zoom(double factor, double centre);
  double x_at(double pixel) const;
  double units_per_pixel() const;

  std::unique_ptr<PlotCanvas> canvas_;  // Made for the first data, which keeps start-up quick.
  QPixmap picture_;
  QRect area_;  // Inside the axes.
  bool stale_ = true;

  std::optional<Interval> zoom_;
  std::optional<QPoint> pointer_;
  std::optional<QPoint> pressed_at_;
  Interval pressed_x_;
  bool dragged_ = false;

  QString empty_text_;
  QString x_title_;
  QString y_title_;
  QString read_out_;
  std::filesystem::path picture_path_ = "chart.png";
  std::function<void(const std::filesystem::path&)> save_check_;
  QAction* log_action_;
  QAction* reset_zoom_action_;
  QAction* save_action_;
};

}  // namespace litelens::ui
