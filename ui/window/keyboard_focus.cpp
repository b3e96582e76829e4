#include "ui/window/keyboard_focus.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QFileDialog>
#include <QKeyEvent>
#include <QLayout>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QPainter>
#include <QScrollArea>
#include <QTabBar>
#include <algorithm>

#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

template <typename... Kinds>
bool is_one_of(const QWidget* widget) {
  return (... || (qobject_cast<const Kinds*>(widget) != nullptr));
}

void add_laid_out(const QLayout& layout, QList<QWidget*>& widgets) {
  for (int index = 0; index < layout.count(); ++index) {
    QLayoutItem* item = layout.itemAt(index);
    if (item->widget() != nullptr) widgets << item->widget();
    if (item->layout() != nullptr) add_laid_out(*item->layout(), widgets);
  }
}

QList<QWidget*> children_in_reading_order(const QWidget& parent) {
  QList<QWidget*> ordered;
  if (parent.layout() != nullptr && !is_one_of<QMainWindow, QDockWidget>(&parent)) {
    add_laid_out(*parent.layout(), ordered);
  }
  QList<QWidget*> rest = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  rest.removeIf([&](QWidget* child) { return ordered.contains(child); });
  std::ranges::stable_sort(rest, {},
                           [](QWidget* child) { return std::pair(child->y(), child->x()); });
  return ordered + rest;
}

void add_tab_stops(const QWidget& parent, QList<QWidget*>& stops) {
  for (QWidget* child : children_in_reading_order(parent)) {
    if (child->isWindow() || !child->isVisible() || !child->isEnabled()) continue;
    if ((child->focusPolicy() & Qt::TabFocus) != 0 && child->focusProxy() == nullptr)
      stops << child;
    // The arrow keys do what a tab bar's own buttons do.
    if (!is_one_of<QTabBar>(child)) add_tab_stops(*child, stops);
  }
}

bool move_on_tab(QWidget& focused, const QKeyEvent& key) {
  const bool back = key.key() == Qt::Key_Backtab || key.modifiers() == Qt::ShiftModifier;
  if ((key.key() != Qt::Key_Tab && key.key() != Qt::Key_Backtab) ||
      key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier) ||
      QApplication::activePopupWidget() != nullptr || is_one_of<QFileDialog>(focused.window())) {
    return false;
  }
  const QList<QWidget*> stops = tab_stops(*focused.window());
  const qsizetype here = stops.indexOf(&focused);
  if (here < 0) return false;
  QWidget* next = stops[(here + stops.size() + (back ? -1 : 1)) % stops.size()];
  next->setFocus(back ? Qt::BacktabFocusReason : Qt::TabFocusReason);
  for (QWidget* outer = next->parentWidget(); outer != nullptr; outer = outer->parentWidget()) {
    if (auto* area = qobject_cast<QScrollArea*>(outer)) area->ensureWidgetVisible(next);
  }
  return true;
}

class FocusRing : public QWidget {
 public:
  explicit FocusRing(QWidget* around) : QWidget(around) {
    setObjectName("focus_ring");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    fit();
    show();
  }

  void fit() {
    constexpr int kThickness = 2;
    setGeometry(parentWidget()->rect());
    setMask(QRegion(rect()) - rect().adjusted(kThickness, kThickness, -kThickness, -kThickness));
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter(this).fillRect(rect(), colors().accent);
  }
};

}  // namespace

QList<QWidget*> tab_stops(QWidget& window) {
  QList<QWidget*> stops;
  add_tab_stops(window, stops);
  return stops;
}

KeyboardFocus::KeyboardFocus(QObject* parent) : QObject(parent) {
  qApp->installEventFilter(this);
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) { mark(now); });
}

bool KeyboardFocus::eventFilter(QObject* watched, QEvent* event) {
  switch (event->type()) {
    case QEvent::MouseButtonPress:
      if (std::exchange(by_keys_, false)) mark(nullptr);
      return false;
    case QEvent::ShortcutOverride: {
      // Ctrl and Shift alone go with the wheel and with clicks.
      const int key = static_cast<QKeyEvent*>(event)->key();
      if (key == Qt::Key_Control || key == Qt::Key_Shift) return false;
      if (!std::exchange(by_keys_, true)) mark(QApplication::focusWidget());
      return false;
    }
    case QEvent::KeyPress:
      return watched == QApplication::focusWidget() &&
             move_on_tab(*QApplication::focusWidget(), *static_cast<QKeyEvent*>(event));
    case QEvent::Resize:
      if (ring_ && watched == ring_->parent()) static_cast<FocusRing*>(ring_.data())->fit();
      return false;
    case QEvent::ZOrderChange:
      // A scroll area raises its bars whenever it lays them out.
      if (ring_ && watched != ring_ && watched->parent() == ring_->parent()) ring_->raise();
      return false;
    default:
      return false;
  }
}

void KeyboardFocus::mark(QWidget* focused) {
  // Later, since the focus also moves while the ring's parent is being destroyed.
  if (ring_) {
    ring_->hide();
    std::exchange(ring_, nullptr)->deleteLater();
  }
  if (!by_keys_ || focused == nullptr || focused->isWindow() ||
      focused->window()->windowType() == Qt::Popup ||
      is_one_of<QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QMenuBar, QTabBar>(
          focused)) {
    return;
  }
  ring_ = new FocusRing(focused);
}

}  // namespace litelens::ui
