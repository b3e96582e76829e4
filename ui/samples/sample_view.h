#pragma once

#include <QWidget>

#include "core/dataset/preview.h"
#include "ui/document/document.h"
#include "ui/samples/sample_list.h"

namespace litelens::ui {

// One sample as the model got it, with its boxes or its mask, beside its scores.
class SampleView : public QWidget {
  Q_OBJECT
 public:
  SampleView(Document& document, QWidget* parent);

  // A null `row` empties the view.
  void show_row(const SampleList& list, const SampleRow* row);

  bool has_picture() const { return !picture_.preview.name.empty(); }
  bool has_mask() const { return !picture_.mask.isNull(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Picture {
    SamplePreview preview;
    QImage mask;
    QString trouble;
  };
  struct Line {
    QString text;
    QString figure;
    double share = 0;  // Of the bar behind it.
    QColor color;
  };

  void describe(const SampleList& list, const SampleRow& row);
  void add_scores(const OutputAnswer& answer, const Labels& labels);
  void paint_boxes(QPainter& painter, const QRectF& image) const;
  void paint_lines(QPainter& painter, const QRect& area) const;

  Document& document_;
  Job job_;
  DatasetPtr dataset_;
  std::size_t sample_ = 0;
  bool wanted_mask_ = false;
  Picture picture_;
  std::vector<Line> lines_;
  std::vector<std::pair<DetectedBox, QString>> boxes_;
};

}  // namespace litelens::ui
