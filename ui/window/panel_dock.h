#pragma once

#include <QDockWidget>
#include <vector>

#include "ui/window/panel_catalog.h"

class QStackedWidget;
class QTabBar;
class QToolButton;

namespace litelens::ui {

class ModelTab;

// Builds a tab's panel if need be, and brings it to the top of `stack`.
QWidget* raise_panel(QStackedWidget& stack, ModelTab& tab, PanelId id);

// A dock whose title bar is a row of tabs, one for each panel of its place. It builds a panel only
// when that comes into view.
class PanelDock : public QDockWidget {
  Q_OBJECT
 public:
  PanelDock(PanelPlace place, const QString& key, const QString& title, QWidget* parent);

  void show_tab(ModelTab* tab);

  PanelId current_panel() const;
  void set_current_panel(PanelId id);

  // The current tab's, built without being shown.
  const Panel& panel(PanelId id);

  // Shown after the panel's title, unless it is 0.
  void set_count(PanelId id, int count);

  // Only changes the button; the workbench does the rest.
  void show_as_maximized(bool maximized);

 signals:
  void maximize_toggled();
  void closed();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  int position_of(PanelId id) const;
  void refresh();

  std::vector<PanelId> ids_;
  QPointer<ModelTab> tab_;
  QTabBar* bar_;
  QStackedWidget* stack_;
  QToolButton* maximize_;
};

}  // namespace litelens::ui
