#pragma once

#include <QPlainTextEdit>
#include <QTimer>

namespace litelens::ui {

// Read-only text of any length. It comes in a piece at a time, so the window stays responsive.
class TextView : public QPlainTextEdit {
  Q_OBJECT
 public:
  explicit TextView(QWidget* parent = nullptr);

  void set_text(QString text);

  // Selects the next match, starting over at the end. False if there is none.
  bool find_next(const QString& wanted);

 private:
  void append_piece();

  QString text_;
  qsizetype shown_ = 0;
  QTimer feeder_;
};

}  // namespace litelens::ui
