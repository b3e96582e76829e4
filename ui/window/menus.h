#pragma once

#include <QHash>
#include <QKeySequence>
#include <QObject>
#include <functional>
#include <vector>

#include "core/model/capabilities.h"
#include "ui/window/workbench.h"

class QActionGroup;
class QMainWindow;
class QMenu;
class QPushButton;
class QToolBar;

namespace litelens::ui {

class Commands;
class GraphActions;
class ModelTab;
class RewriteCommands;
class Workspace;

// Every action of the window, in the menu bar and on the toolbar.
class Menus : public QObject {
  Q_OBJECT
 public:
  Menus(QMainWindow& window, Workspace& workspace, Workbench& workbench, Commands& commands,
        RewriteCommands& rewrites, GraphActions& graph);

  // `tabs` goes in the middle.
  void fill_toolbar(QToolBar& toolbar, QWidget* tabs);

  // Enables what the current tab can do.
  void refresh();

 signals:
  void reset_requested();
  void recent_cleared();

 private:
  using Condition = std::function<bool(ModelTab&)>;

  struct Need {
    QMenu* menu = nullptr;
    QAction* action = nullptr;
    Capability capability = Capability::Run;
  };

  // An action on the current tab.
  QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys,
               std::function<void(ModelTab&)> act, Condition when = {});

  // Disables the menu's last action, with the reason as its tip, for a model that cannot do that.
  void last_needs(QMenu* menu, Capability capability);

  void explain_unavailable(const Model* model);
  void show_operator_help();
  void make_file_menu(QMenu* menu);
  void make_export_menu(QMenu* menu);
  void fill_recent_menu(QMenu* menu);
  void make_view_menu(QMenu* menu);
  void make_model_menu(QMenu* menu);
  void make_target_menu(QMenu* menu);
  void make_profile_menu(QMenu* menu);
  void make_panels_menu(QMenu* menu);
  void add_panel_actions(QMenu* panels, const PanelKind& kind);
  QAction* add_dock_toggle(QMenu* menu, const QString& text, const QKeySequence& keys,
                           Workbench::Edge edge);

  QMainWindow& window_;
  Workspace& workspace_;
  Workbench& workbench_;
  Commands& commands_;
  RewriteCommands& rewrites_;
  GraphActions& graph_;
  std::vector<std::pair<QAction*, Condition>> conditions_;
  std::vector<Need> needs_;
  QHash<QAction*, QString> toolbar_tips_;
  QPushButton* profile_button_ = nullptr;
  QActionGroup* themes_ = nullptr;
  QAction* open_ = nullptr;
  QAction* export_profile_ = nullptr;
  QAction* compare_ = nullptr;
  QAction* run_ = nullptr;
  QAction* stop_ = nullptr;
  QAction* side_ = nullptr;
  QAction* bottom_ = nullptr;
};

}  // namespace litelens::ui
