#pragma once

#include <QMainWindow>
#include <array>

#include "ui/window/panel_catalog.h"

class QStackedWidget;

namespace litelens::ui {

class ModelTab;
class NoticeBar;
class PanelDock;
class PanelStrip;

// The graph with the docks round it, showing one tab at a time. The plots take room only while they
// have something to show, and on a low screen the tables wait as a strip of buttons.
class Workbench : public QMainWindow {
  Q_OBJECT
 public:
  explicit Workbench(QWidget* parent);

  void show_tab(ModelTab* tab);

  // These three need a tab.
  const Panel& panel(PanelId id);
  QWidget* show_panel(PanelId id);
  void focus_panel(PanelId id);

  // `step` is 1 or -1.
  void focus_next_area(int step);

  // The docks under the graph, or those beside it.
  enum class Edge { Bottom, Side };
  bool is_shown(Edge edge) const;
  void toggle(Edge edge);

  // The dock that has the focus, or else the graph, fills the window; or all comes back.
  void toggle_maximized();
  void unmaximize();
  bool is_maximized() const { return !before_maximizing_.isEmpty(); }

  // For a panel that is in view: its dock fills the window, or all comes back.
  void set_maximized(PanelId id, bool on);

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
  int usual_tables_height() const;
  void size_docks();
  void count_problems();
  QList<PanelDock*> docks_at(Edge edge) const;
  void follow_plots();
  void note_plots_height();
  void show_dock(PanelDock& shown);
  void size_dock(PanelDock& sized);

  QPointer<ModelTab> tab_;
  NoticeBar* notice_bar_;
  QStackedWidget* graphs_;
  PanelStrip* strip_;
  std::array<PanelDock*, 3> docks_;
  bool plots_closed_ = false;         // By the user, so they do not come back by themselves.
  bool hidden_means_closed_ = false;  // In a layout from before they could hide by themselves.
  bool compare_was_in_front_ = false;
  bool plots_asked_for_ = false;  // By the user, so they stay while anything is selected.
  int plots_height_ = 0;          // At the side, when last seen. Qt forgets it.
  bool sized_ = false;
  QList<PanelDock*> unsized_;
  QByteArray before_maximizing_;

  // Applied when next shown: before that there is no room, and Qt would shrink every dock.
  QByteArray waiting_layout_;
};

}  // namespace litelens::ui
