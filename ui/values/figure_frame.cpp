#include "ui/values/figure_frame.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>

#include "core/base/text.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

namespace {

// Every digit counts as the widest, so that live numbers do not push each other about.
int figure_width(const QFontMetrics& metrics, const Figure& figure) {
  QString widest = figure.value;
  std::ranges::replace_if(widest, [](QChar c) { return c.isDigit(); }, QChar('0'));
  return metrics.horizontalAdvance(figure.label + ' ' + widest) + 4;
}

}  // namespace

FigureFrame::FigureFrame(QWidget* chart, QWidget* parent) : QWidget(parent), chart_(chart) {
  chart->setParent(this);
  setAccessibleName(tr("Statistics"));
}

void FigureFrame::set_figures(std::vector<Figure> figures) {
  figures_ = std::move(figures);
  setAccessibleDescription(text().replace('\t', ' '));
  arrange();
  update(area_);
}

QString FigureFrame::text() const {
  QString text;
  for (const Figure& figure : figures_) {
    const bool is_name = figure.minor;
    text += figure.label + '\t' +
            (is_name ? qtext(spreadsheet_cell(figure.value.toStdString())) : figure.value) + '\n';
  }
  return text;
}

void FigureFrame::arrange() {
  const QFontMetrics metrics = fontMetrics();
  const int needed =
      static_cast<int>(std::ranges::count_if(figures_, [](const Figure& f) { return !f.minor; }));
  int column = metrics.horizontalAdvance("Deviation -0.0000000");
  for (int i = 0; i < needed; ++i) column = std::max(column, figure_width(metrics, figures_[i]));
  column += 20;
  beside_ = width() >= column * 2.6 && width() > height() &&
            height() >= needed * (metrics.height() - 1) + 8;
  places_.assign(figures_.size(), {});
  if (beside_) {
    area_ = {width() - column, 0, column, height()};
    const int line = std::min(metrics.height() + 5, (height() - 8) / std::max(needed, 1));
    for (int i = 0; i < std::ssize(figures_) && 4 + (i + 1) * line <= height(); ++i) {
      places_[i] = {area_.left() + 10, 4 + i * line, column - 20, line};
    }
    chart_->setGeometry(0, 0, area_.left(), height());
    return;
  }
  QPoint next(10, 3);
  const int line = metrics.height() + 2;
  for (int i = 0; i < needed; ++i) {
    const int size = figure_width(metrics, figures_[i]);
    if (next.x() > 10 && next.x() + size > width()) next = {10, next.y() + line};
    places_[i] = {next, QSize(size, line)};
    next.rx() += size + 8;
  }
  const int used = figures_.empty() ? 0 : next.y() + line + 3;
  area_ = {0, height() - used, width(), used};
  for (QRect& place : places_) place.translate(0, area_.top());
  chart_->setGeometry(0, 0, width(), area_.top());
}

void FigureFrame::resizeEvent(QResizeEvent* /*event*/) { arrange(); }

bool FigureFrame::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  if (area_.contains(help->pos())) {
    QToolTip::showText(help->globalPos(), plain_tooltip(text().trimmed().replace('\t', ": ")),
                       this);
  }
  return true;
}

void FigureFrame::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(area_, colors().canvas);
  painter.fillRect(beside_ ? QRect(area_.topLeft(), QSize(1, height()))
                           : QRect(area_.topLeft(), QSize(width(), 1)),
                   colors().grid);
  for (std::size_t i = 0; i < figures_.size(); ++i) {
    if (places_[i].isEmpty()) continue;
    const Figure& figure = figures_[i];
    painter.setPen(colors().muted);
    painter.drawText(places_[i], Qt::AlignVCenter, figure.label);
    const QRect rest =
        places_[i].adjusted(fontMetrics().horizontalAdvance(figure.label + ' ') + 1, 0, 0, 0);
    painter.setPen(figure.alarming ? colors().error : colors().text);
    painter.drawText(
        rest, Qt::AlignVCenter | Qt::TextDontClip | (beside_ ? Qt::AlignRight : Qt::AlignLeft),
        figure.minor ? fontMetrics().elidedText(figure.value, Qt::ElideLeft, rest.width())
                     : figure.value);
  }
}

}  // namespace litelens::ui
