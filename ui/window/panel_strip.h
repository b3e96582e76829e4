#pragma once

#include <QWidget>

#include "ui/window/panel_catalog.h"

namespace litelens::ui {

// Stands in for a hidden dock: one line with a button for each of its panels.
class PanelStrip : public QWidget {
  Q_OBJECT
 public:
  PanelStrip(PanelPlace place, QWidget* parent);

  // Shown after the panel's title, unless it is 0.
  void set_count(PanelId id, int count);

 signals:
  void chosen(litelens::ui::PanelId id);
};

}  // namespace litelens::ui
