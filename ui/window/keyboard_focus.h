#pragma once

#include <QObject>
#include <QPointer>
#include <QWidget>

namespace litelens::ui {

// The controls of a window that Tab stops at, in the order in which they are laid out.
QList<QWidget*> tab_stops(QWidget& window);

// For all windows of the program. Tab goes in reading order, where Qt's follows the order in which
// panels and forms happened to be built. While the keys are in use, a ring marks the focused graph,
// table or chart; buttons and fields have the style sheet's border.
class KeyboardFocus : public QObject {
 public:
  explicit KeyboardFocus(QObject* parent);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void mark(QWidget* focused);

  QPointer<QWidget> ring_;
  bool by_keys_ = false;
};

}  // namespace litelens::ui
