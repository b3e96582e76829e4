#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace litelens::ui {

struct Notice;

class NoticeBar : public QWidget {
  Q_OBJECT
 public:
  explicit NoticeBar(QWidget* parent);

  // One without text hides the bar.
  void set_notice(const Notice& notice);

 signals:
  void accepted();
  void dismissed();

 private:
  QLabel* text_;
  QPushButton* offer_;
};

}  // namespace litelens::ui
