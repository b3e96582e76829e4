#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace litelens::ui {

struct Notice;

// Where the sample leads after its profile.
enum class NextStep { Predictions, Quantize, Targets };

class NoticeBar : public QWidget {
  Q_OBJECT
 public:
  explicit NoticeBar(QWidget* parent);

  // One without text hides the bar.
  void set_notice(const Notice& notice);

 signals:
  void accepted();
  void dismissed();
  void step_chosen(litelens::ui::NextStep step);

 private:
  QLabel* text_;
  QPushButton* offer_;
  QList<QPushButton*> steps_;
};

}  // namespace litelens::ui
