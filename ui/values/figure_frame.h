#pragma once

#include <QWidget>

#include "ui/values/distribution.h"

namespace litelens::ui {

// A chart with its figures: in a column beside it where they fit, and otherwise in lines below.
// They are painted rather than labels, so that live numbers cause no layout.
class FigureFrame : public QWidget {
  Q_OBJECT

 public:
  explicit FigureFrame(QWidget* chart, QWidget* parent = nullptr);

  void set_figures(std::vector<Figure> figures);

  // A line for each figure, with a tab between label and value.
  QString text() const;

  QSize sizeHint() const override { return {480, 200}; }
  QSize minimumSizeHint() const override { return {140, 70}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void arrange();

  QWidget* chart_;
  std::vector<Figure> figures_;
  std::vector<QRect> places_;  // Empty for a figure that is left out.
  QRect area_;
  bool beside_ = true;
};

}  // namespace litelens::ui
