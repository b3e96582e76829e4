#pragma once

#include <QMainWindow>
#include <array>

#include "ui/window/panel_catalog.h"

class QStackedWidget;

namespace litelens::ui {

class ModelTab;
class NoticeBar;
class PanelDock;

// The graph with the docks round it, showing one tab at a time.
class Workbench : public QMainWindow {
  Q_OBJECT
 public:
  explicit Workbench(QWidget* parent);

  void show_tab(ModelTab* tab);

  // These three need a tab.
  const Panel& panel(PanelId id);
  QWidget* show_panel(PanelId id);
  void focus_panel(PanelId id);

  void focus_next_area();

  // The dock that has the focus, or else the graph, fills the window; or all comes back.
  void toggle_maximized();
  void unmaximize();

  PanelDock& dock(PanelPlace place) const;
  NoticeBar& notice_bar() const { return *notice_bar_; }

  void save_layout();
  void restore_layout();
  void reset_layout();

  QMenu* createPopupMenu() override { return nullptr; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void maximize(PanelDock* dock);
  PanelDock* focused_dock() const;
  void size_docks();
  void count_problems();

  QPointer<ModelTab> tab_;
  NoticeBar* notice_bar_;
  QStackedWidget* graphs_;
  std::array<PanelDock*, 3> docks_;
  bool sized_ = false;
  QByteArray before_maximizing_;

  // Applied when next shown: before that there is no room, and Qt would shrink every dock.
  QByteArray waiting_layout_;
};

}  // namespace litelens::ui
