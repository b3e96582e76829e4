#pragma once

#include <QDockWidget>
#include <QMainWindow>
#include <algorithm>

namespace litelens::ui {

// Grows the dock that holds `panel`, if any, until a table and two charts fit. Never shrinks it.
inline void make_room_for_charts(QWidget* panel) {
  QDockWidget* dock = nullptr;
  for (QWidget* outer = panel; outer != nullptr && dock == nullptr; outer = outer->parentWidget()) {
    dock = qobject_cast<QDockWidget*>(outer);
  }
  auto* window = dock == nullptr ? nullptr : qobject_cast<QMainWindow*>(dock->parentWidget());
  if (window == nullptr || dock->isFloating()) return;
  const int width = std::min(1100, window->width() * 3 / 4);
  const int height = std::min(380, window->height() / 2);
  if (dock->width() < width) window->resizeDocks({dock}, {width}, Qt::Horizontal);
  if (dock->height() < height) window->resizeDocks({dock}, {height}, Qt::Vertical);
}

}  // namespace litelens::ui
