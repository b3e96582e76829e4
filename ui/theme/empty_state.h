#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace litelens::ui {

// What a panel shows while it has nothing: why, and what to do about it.
class EmptyState : public QWidget {
  Q_OBJECT
 public:
  explicit EmptyState(const QString& title = {}, const QString& hint = {},
                      QWidget* parent = nullptr);

  // An empty `button` hides the button.
  void set_text(const QString& title, const QString& hint, const QString& button = {});

 signals:
  void clicked();

 private:
  QLabel* title_;
  QLabel* hint_;
  QPushButton* button_;
};

}  // namespace litelens::ui
