#include "ui/plots/plot_canvas.h"

#include <qcustomplot.h>

#include <algorithm>
#include <cmath>

#include "ui/plots/plot_ticks.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

void set_axis_ticks(QCPAxis& axis, const QMap<double, QString>& ticks) {
  auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  ticker->setTicks(ticks);
  axis.setTicker(ticker);
}

QColor with_opacity(QColor color, double opacity) {
  color.setAlphaF(static_cast<float>(opacity));
  return color;
}

}  // namespace

// What QCustomPlot has no cheap item for: thousands of boxes, and labels that avoid each other.
class PlotCanvas::Shapes : public QCPLayerable {
 public:
  struct Layer {
    std::vector<Box> boxes;
    QColor color;
  };
  struct Marker {
    double x;
    QString label;
    QPen pen;
  };

  struct Cut {
    double x;
    bool upwards;
    QString label;
  };

  explicit Shapes(QCustomPlot* plot) : QCPLayerable(plot, "axes") {}

  int line_height() const { return QFontMetrics(font).height(); }

  std::vector<Layer> layers;
  std::vector<Marker> markers;
  std::vector<Cut> cuts;
  std::vector<std::pair<QString, QColor>> legend;
  QFont font;

 protected:
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
    painter->setAntialiasing(false);
  }

  void draw(QCPPainter* painter) override {
    painter->setFont(font);
    const QRectF area = parentPlot()->axisRect()->rect();
    draw_boxes(*painter, area);
    draw_markers(*painter, area);
    draw_legend(*painter, area);
    draw_cuts(*painter, area);
  }

 private:
  void draw_boxes(QPainter& painter, const QRectF& area) const {
    const QCPAxis& x = *parentPlot()->xAxis;
    const QCPAxis& y = *parentPlot()->yAxis;
    for (const Layer& layer : layers) {
      for (const Box& box : layer.boxes) {
        QRectF rect(QPointF(x.coordToPixel(box.x.low), y.coordToPixel(box.y.high)),
                    QPointF(x.coordToPixel(box.x.high), y.coordToPixel(box.y.low)));
        rect.setWidth(std::max(rect.width(), 1.0));
        rect.setHeight(std::max(rect.height(), 1.5));
        painter.fillRect(rect.intersected(area), layer.color);
      }
    }
  }

  void draw_markers(QPainter& painter, const QRectF& area) const {
    std::vector<QRectF> taken;
    std::vector<double> lines;
    for (const Marker& marker : markers) {
      if (!parentPlot()->xAxis->range().contains(marker.x)) continue;
      const double x = std::round(parentPlot()->xAxis->coordToPixel(marker.x));
      if (std::ranges::find(lines, x) != lines.end()) continue;
      lines.push_back(x);
      painter.setPen(marker.pen);
      painter.drawLine(QLineF(x, area.top(), x, area.bottom()));

      const double width = QFontMetricsF(font).horizontalAdvance(marker.label) + 8;
      const double left = std::max(0.0, std::min(x - width / 2, area.right() + 10 - width));
      const QRectF box(left, area.top() - line_height() - 1, width, line_height());
      if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
        continue;
      }
      taken.push_back(box);
      painter.setPen(marker.pen.color());
      painter.drawText(box, Qt::AlignCenter, marker.label);
    }
  }

  void draw_cuts(QPainter& painter, const QRectF& area) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(colors().warning);
    for (const Cut& cut : cuts) {
      if (!parentPlot()->xAxis->range().contains(cut.x)) continue;
      const double x = parentPlot()->xAxis->coordToPixel(cut.x);
      const double tip = cut.upwards ? area.top() : area.bottom();
      const double base = tip + (cut.upwards ? 8 : -8);
      painter.setPen(Qt::NoPen);
      painter.drawPolygon(QPolygonF({{x, tip}, {x - 4.5, base}, {x + 4.5, base}}));
      if (cut.label.isEmpty()) continue;
      const double width = QFontMetricsF(font).horizontalAdvance(cut.label) + 4;
      const QRectF box(x + 6 + width < area.right() ? x + 6 : x - 6 - width, area.top(), width,
                       line_height());
      painter.fillRect(box, colors().surface);
      painter.setPen(colors().warning);
      painter.drawText(box, Qt::AlignCenter, cut.label);
    }
  }

  void draw_legend(QPainter& painter, const QRectF& area) const {
    constexpr int kKeyWidth = 24;
    const QFontMetrics metrics(font);
    int needed = 0;
    for (const auto& entry : legend) needed += metrics.horizontalAdvance(entry.first) + kKeyWidth;
    const double right = area.right() + kKeyWidth;
    double left = std::max(6.0, std::min(area.left(), right - needed));
    const bool crowded = left + needed > right + 1;
    auto remaining = static_cast<int>(legend.size());
    for (const auto& [name, color] : legend) {
      const int room = static_cast<int>(right - left) / remaining-- - kKeyWidth;
      const QString text = crowded ? metrics.elidedText(name, Qt::ElideRight, room) : name;
      painter.fillRect(QRectF(left, 5 + (line_height() - 8) / 2.0, 8, 8), color);
      painter.setPen(colors().text);
      painter.drawText(QPointF(left + 12, 5 + metrics.ascent()), text);
      left += metrics.horizontalAdvance(text) + kKeyWidth;
    }
  }
};

PlotCanvas::PlotCanvas()
    : plot_(std::make_unique<QCustomPlot>()), shapes_(new Shapes(plot_.get())) {
  plot_->setAutoAddPlottableToLegend(false);
  plot_->setNotAntialiasedElements(QCP::aeFills);
  plot_->axisRect()->setMinimumMargins({40, 0, 14, 0});
  for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
    axis->setSubTicks(false);
    axis->setTickLength(0, axis == plot_->xAxis ? 3 : 0);
    axis->setTickLabelPadding(axis == plot_->xAxis ? 2 : 6);
    axis->setLabelPadding(axis == plot_->xAxis ? 1 : 5);
    axis->setPadding(axis == plot_->xAxis ? 4 : 6);
    axis->grid()->setZeroLinePen(Qt::NoPen);
  }
  plot_->xAxis->grid()->setVisible(false);
  plot_->yAxis->setBasePen(Qt::NoPen);
  plot_->yAxis->setTickPen(Qt::NoPen);
}

PlotCanvas::~PlotCanvas() = default;

void PlotCanvas::begin(QSize size, const QFont& font) {
  size_ = size;
  plot_->clearPlottables();
  plot_->setViewport({{}, size});
  plot_->setBackground(colors().surface);
  shapes_->layers.clear();
  shapes_->markers.clear();
  shapes_->cuts.clear();
  shapes_->legend.clear();

  // Sized in pixels, so that a saved picture is laid out like the screen.
  shapes_->font = font;
  shapes_->font.setPixelSize(std::max(10, qRound(QFontInfo(font).pixelSize() * 0.86)));
  for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
    axis->setTickLabelFont(shapes_->font);
    axis->setLabelFont(shapes_->font);
    axis->setTickLabelColor(colors().muted);
    axis->setLabelColor(colors().muted);
  }
  plot_->xAxis->setBasePen(QPen(colors().border, 1));
  plot_->xAxis->setTickPen(QPen(colors().border, 1));
  plot_->yAxis->grid()->setPen(QPen(colors().grid, 1));
}

void PlotCanvas::set_titles(const QString& x, const QString& y) {
  // A low dock needs its height for the data.
  const bool roomy = size_.height() >= 170;
  plot_->xAxis->setLabel(roomy ? x : QString());
  plot_->yAxis->setLabel(roomy ? y : QString());
}

int PlotCanvas::wanted_x_ticks() const { return std::clamp(size_.width() / 70, 3, 14); }

void PlotCanvas::set_x(Interval range, bool whole_numbers) {
  const int wanted = wanted_x_ticks();
  set_x(range,
        whole_numbers ? whole_ticks(range, wanted) : axis_ticks(range, wanted, Scale::Linear, 1));
}

void PlotCanvas::set_x(Interval range, const QMap<double, QString>& ticks) {
  plot_->xAxis->setRange(range.low, range.high);
  set_axis_ticks(*plot_->xAxis, ticks);
}

void PlotCanvas::set_y(Interval range, Scale scale, double linear_below) {
  scale_ = scale;
  linear_below_ = linear_below;
  const double low = scaled_value(range.low, scale, linear_below);
  const double high = scaled_value(range.high, scale, linear_below);
  const double margin = (high - low) * 0.04;
  const bool stands_on_axis = range.low == 0 || scale == Scale::Log || scale == Scale::LogCounts;
  plot_->yAxis->setRange(stands_on_axis ? low : low - margin, high + margin);
  const int wanted = std::clamp(size_.height() / 48, 3, 10);
  set_axis_ticks(*plot_->yAxis, axis_ticks(range, wanted, scale, linear_below));
}

double PlotCanvas::placed_y(double value) const {
  if (!std::isfinite(value)) return qQNaN();
  const QCPRange range = plot_->yAxis->range();
  return std::clamp(scaled_value(value, scale_, linear_below_), range.lower, range.upper);
}

void PlotCanvas::add_steps(const std::vector<double>& edges, const std::vector<double>& heights,
                           QColor color, double opacity) {
  if (heights.empty()) return;
  const double floor = plot_->yAxis->range().lower;
  QVector<double> x{edges.front()};
  QVector<double> y{floor};
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const double top = placed_y(heights[i]);
    x << edges[i] << edges[i + 1];
    y << top << top;
  }
  x << edges.back();
  y << floor;

  // A curve fills its own outline, whereas a graph fills down to zero, which a log axis lacks.
  auto* curve = new QCPCurve(plot_->xAxis, plot_->yAxis);
  curve->setData(x, y);
  curve->setAntialiased(false);
  curve->setPen(QPen(color, 1, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  curve->setBrush(with_opacity(color, opacity));
}

void PlotCanvas::add_line(const std::vector<double>& x, const std::vector<double>& y, QColor color,
                          bool dots) {
  QVector<double> placed;
  for (const double value : y) placed << placed_y(value);
  QCPGraph* graph = plot_->addGraph();
  graph->setData(QVector<double>(x.begin(), x.end()), placed, true);
  graph->setAdaptiveSampling(false);
  graph->setPen(QPen(color, dots ? 1.5 : 1));
  if (dots) graph->setScatterStyle({QCPScatterStyle::ssDisc, color, color, 3.5});
}

void PlotCanvas::add_boxes(const std::vector<Box>& boxes, QColor color) {
  Shapes::Layer layer{{}, color};
  for (const Box& box : boxes) {
    layer.boxes.push_back({box.x, {placed_y(box.y.low), placed_y(box.y.high)}});
  }
  shapes_->layers.push_back(std::move(layer));
}

void PlotCanvas::add_highlight(Interval x, QColor color) {
  const QCPRange y = plot_->yAxis->range();
  shapes_->layers.push_back({{Box{x, {y.lower, y.upper}}}, with_opacity(color, 0.22)});
}

void PlotCanvas::add_marker(double x, const QString& label, const QPen& pen) {
  shapes_->markers.push_back({x, label, pen});
}

void PlotCanvas::add_cut(double x, bool upwards, const QString& label) {
  shapes_->cuts.push_back({x, upwards, label});
}

void PlotCanvas::add_legend_entry(const QString& name, QColor color) {
  shapes_->legend.emplace_back(name, color);
}

QRect PlotCanvas::render(QPaintDevice& device) {
  const int lines = (shapes_->markers.empty() ? 0 : 1) + (shapes_->legend.empty() ? 0 : 1);
  QMargins margins = plot_->axisRect()->minimumMargins();
  margins.setTop(lines == 0 ? 10 : 6 + lines * (shapes_->line_height() + 1));
  plot_->axisRect()->setMinimumMargins(margins);
  QCPPainter painter(&device);
  plot_->toPainter(&painter, size_.width(), size_.height());
  return plot_->axisRect()->rect();
}

}  // namespace litelens::ui
