#pragma once

#include <QMainWindow>
#include <memory>

#include "ui/window/workspace.h"

class QLabel;
class QStackedWidget;

namespace litelens::ui {

class Commands;
class EmptyState;
class GraphActions;
class JobStatus;
class Menus;
class RewriteCommands;
class WelcomePage;
class Workbench;
enum class NextStep;

// Unattended, the window opens no dialog of its own and starts no work that a picture does not
// need.
enum class Audience { Person, Unattended };

class MainWindow : public QMainWindow {
  Q_OBJECT
 public:
  // `workspace` outlives the window, and may already be opening files.
  explicit MainWindow(Workspace& workspace, Audience audience = Audience::Person);
  ~MainWindow() override;

  // Shows the window.
  void start();

  Workbench& workbench() const { return *workbench_; }

  // Every file has been opened or refused, and what the current tab shows at first is there.
  bool is_settled() const;

  // Now and then, so that a crash does not lose it.
  void store_layout();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void talk_to_person();
  void adopt(ModelTab& tab);
  void on_panel_built(ModelTab& tab, PanelId id);
  void present_analysis(ModelTab& tab);
  void take_step(NextStep step);
  void follow_workspace();
  void show_tab(ModelTab* tab);
  QWidget* welcome_page();
  void restore_size();
  void reset();

  Workspace& workspace_;
  Audience audience_;
  QPointer<ModelTab> shown_;
  QByteArray stored_layout_;
  QStackedWidget* pages_;
  EmptyState* opening_;
  Workbench* workbench_;
  WelcomePage* welcome_ = nullptr;
  QToolBar* toolbar_;
  QLabel* location_;
  JobStatus* job_status_;
  GraphActions* graph_actions_;
  std::unique_ptr<Commands> commands_;
  std::unique_ptr<RewriteCommands> rewrites_;
  std::unique_ptr<Menus> menus_;
};

}  // namespace litelens::ui
