#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QCoreApplication>
#include <QLabel>

#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <algorithm>

#include "ui/compare/compare_panel.h"
#include "ui/compare/dock_room.h"
#include "ui/document/background_checks.h"
#include "ui/document/compare_runner.h"
#include "ui/graph/graph_actions.h"
#include "ui/graph/graph_panel.h"
#include "ui/panels/files_panel.h"
#include "ui/panels/properties_panel.h"
#include "ui/samples/samples_panel.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/window/commands.h"
#include "ui/window/job_status.h"
#include "ui/window/keyboard_focus.h"
#include "ui/window/menus.h"
#include "ui/window/model_tab_bar.h"
#include "ui/window/notice_bar.h"
#include "ui/window/panel_dock.h"
#include "ui/window/rewrite_commands.h"
#include "ui/window/welcome_page.h"
#include "ui/window/workbench.h"

namespace litelens::ui {
namespace {

constexpr const char* kGeometryKey = "window/geometry";

QToolBar* make_toolbar(QMainWindow& window) {
  auto* toolbar = new QToolBar(QObject::tr("Toolbar"));

  toolbar->setMovable(false);
  toolbar->setIconSize({18, 18});
  window.addToolBar(toolbar);
  // A toolbar takes its padding from the style sheet only when the style changes.
  toolbar->ensurePolished();
  QEvent restyle(QEvent::StyleChange);
  QCoreApplication::sendEvent(toolbar, &restyle);

  return toolbar;
}

}  // namespace

MainWindow::MainWindow(Workspace& workspace, Audience audience)
    : workspace_(workspace),
      audience_(audience),
      pages_(new QStackedWidget(this)),
      opening_(new EmptyState({}, {}, pages_)),
      workbench_(new Workbench(pages_)),
      toolbar_(make_toolbar(*this)),
      location_(name_label({}, this, "muted")),
      job_status_(new JobStatus(this)),
      graph_actions_(new GraphActions(this)),
      commands_(std::make_unique<Commands>(workspace, this)),
      rewrites_(std::make_unique<RewriteCommands>(workspace, *workbench_, this)),
      menus_(std::make_unique<Menus>(*this, workspace, *workbench_, *commands_, *rewrites_,
                                     *graph_actions_)) {
  new KeyboardFocus(this);
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  pages_->addWidget(opening_);
  pages_->addWidget(workbench_);
  setCentralWidget(pages_);

  auto* tabs = new ModelTabBar(workspace, toolbar_);

  menus_->fill_toolbar(*toolbar_, tabs);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->setFixedHeight(fontMetrics().height() + 11);
  location_->setContentsMargins(7, 0, 0, 0);
  statusBar()->addWidget(location_, 1);
  statusBar()->addPermanentWidget(job_status_);

  connect(&workspace, &Workspace::changed, this, &MainWindow::follow_workspace);
  connect(&workspace, &Workspace::tab_created, this, [this](ModelTab* tab) { adopt(*tab); });
  connect(tabs, &QTabBar::tabCloseRequested, this,
          [this](int index) { commands_->close(workspace_.tab(index)); });
  connect(menus_.get(), &Menus::reset_requested, this, &MainWindow::reset);
  NoticeBar* notice = &workbench_->notice_bar();
  connect(notice, &NoticeBar::accepted, this, [this] { commands_->accept_notice(*shown_); });
  connect(notice, &NoticeBar::dismissed, this, [this] { shown_->set_notice({}); });
  connect(notice, &NoticeBar::step_chosen, this, &MainWindow::take_step);
  // Queued, since docks take no size before the window is up.
  connect(
      &workspace, &Workspace::analysis_opened, this,
      [this](const ModelTab* tab) {
        if (tab == shown_) present_analysis(*shown_);
      },
      Qt::QueuedConnection);
  if (audience == Audience::Person) talk_to_person();

  restore_size();
  workbench_->restore_layout();
  show_tab(nullptr);
  follow_workspace();
}

MainWindow::~MainWindow() {
  show_tab(nullptr);
  for (int index = 0; index < workspace_.count(); ++index) workspace_.tab(index).discard_panels();
}

void MainWindow::start() {
  // A small model has been read by now, and goes into the very first frame.
  QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
  show();
}

// Dialogs are queued, so that none opens before the window.
void MainWindow::talk_to_person() {
  const auto reload_recent = [this] {
    if (welcome_ != nullptr) welcome_->reload_recent();
  };
  connect(&workspace_, &Workspace::opened, this, &add_recent_model);
  connect(&workspace_, &Workspace::choice_needed, commands_.get(), &Commands::choose_entries,
          Qt::QueuedConnection);
  connect(
      &workspace_, &Workspace::open_failed, this,
      [this, reload_recent](const ModelAddress& address, const QString& why) {
        if (!FileStamp::of(address.path).exists()) remove_recent_model(address);
        reload_recent();
        show_error(this, tr("Cannot Open the File"), why);
      },
      Qt::QueuedConnection);
  connect(&workspace_, &Workspace::model_needed, commands_.get(), &Commands::offer_to_find_model,
          Qt::QueuedConnection);
  connect(menus_.get(), &Menus::recent_cleared, this, reload_recent);
}

void MainWindow::adopt(ModelTab& tab) {
  Document* document = &tab.document();
  rewrites_->adopt(tab);
  connect(&tab.rewriter(), &RewriteRunner::running_changed, menus_.get(), &Menus::refresh);
  connect(&tab, &ModelTab::panel_built, this,
          [this, &tab](PanelId id) { on_panel_built(tab, id); });
  connect(document, &Document::announced, this, [this](const QString& message) {
    constexpr int kMilliseconds = 10'000;
    statusBar()->showMessage(" " + message, kMilliseconds);
  });
  connect(document, &Document::selection_changed, menus_.get(), &Menus::refresh);
  connect(document, &Document::profile_changed, menus_.get(), &Menus::refresh);
  connect(document, &Document::predictions_changed, menus_.get(), &Menus::refresh);
  for (const auto signal : {&CompareRunner::plan_changed, &CompareRunner::finished}) {
    connect(&document->comparer(), signal, menus_.get(), &Menus::refresh);
  }
  connect(document, &Document::predictions_requested, this,
          [this, &tab] { commands_->ask_and_predict(tab); });
  connect(document, &Document::profile_requested, this,
          [this, &tab] { commands_->ask_and_profile(tab); });
  connect(&tab.profiler(), &ProfileRunner::started, this, [this, &tab] {
    statusBar()->clearMessage();
    if (&tab != shown_) return;
    workbench_->show_panel(tab.profiler().last_plan()->predict_only ? PanelId::Samples
                                                                    : PanelId::Histogram);
  });
  if (audience_ == Audience::Person) {
    connect(&document->jobs(), &JobList::failed, this,
            [this](const QString& title, const QString& why) { show_error(this, title, why); });
  }
}

void MainWindow::on_panel_built(ModelTab& tab, PanelId id) {
  if (id == PanelId::Graph && audience_ == Audience::Person) {
    connect(tab.built<GraphPanel>(id), &GraphPanel::drawn, &tab.checks(),
            &BackgroundChecks::check_weights, Qt::QueuedConnection);
  } else if (id == PanelId::Samples) {
    connect(tab.built<SamplesPanel>(id), &SamplesPanel::values_requested, this,
            [this] { workbench_->show_panel(PanelId::Values); });
  } else if (id == PanelId::Compare) {
    connect(tab.built<ComparePanel>(id), &ComparePanel::room_wanted, this,
            [this](bool wanted) { workbench_->set_maximized(PanelId::Compare, wanted); });
  } else if (id == PanelId::Properties) {
    connect(tab.built<PropertiesPanel>(id), &PropertiesPanel::packed_file_requested, this,
            [this](int index) {
              static_cast<FilesPanel*>(workbench_->show_panel(PanelId::Files))->show_file(index);
            });
  }
}

void MainWindow::present_analysis(ModelTab& tab) {
  const Document& document = tab.document();
  const ComparePlan& compared = document.comparer().plan();
  DocumentDataset samples = document.samples();
  if (!samples.dataset && compared.dataset) {
    samples = document.comparer().own_samples().value_or(DocumentDataset());
  }
  if (samples.dataset) remember_run_choice(document.model(), samples);
  if (document.profiling().profile) workbench_->show_panel(PanelId::Histogram);
  if (compared.comparison) {
    QWidget* panel = workbench_->show_panel(PanelId::Compare);
    if (compared.dataset) make_room_for_charts(panel);
  } else if (document.predicting().predictions) {
    workbench_->show_panel(PanelId::Samples);
  }
}

void MainWindow::take_step(NextStep step) {
  if (step == NextStep::Quantize) return rewrites_->ask_and_quantize(*shown_);
  workbench_->focus_panel(step == NextStep::Predictions ? PanelId::Samples : PanelId::Problems);
}

void MainWindow::follow_workspace() {
  ModelTab* tab = workspace_.current();
  toolbar_->setVisible(tab != nullptr || workspace_.is_opening());
  if (tab != nullptr) {
    pages_->setCurrentWidget(workbench_);
  } else if (workspace_.is_opening()) {
    opening_->set_text({}, workspace_.jobs().running().constFirst()->title() + "…");
    pages_->setCurrentWidget(opening_);
  } else {
    pages_->setCurrentWidget(welcome_page());
  }
  if (tab != shown_) show_tab(tab);
}

void MainWindow::show_tab(ModelTab* tab) {
  shown_ = tab;
  graph_actions_->set_panel(nullptr);
  workbench_->show_tab(tab);
  QList<JobList*> jobs{&workspace_.jobs()};
  if (tab != nullptr) {
    jobs.prepend(&tab->document().jobs());
    graph_actions_->set_panel(tab->built<GraphPanel>(PanelId::Graph));
  }
  job_status_->watch(jobs);
  location_->setText(tab != nullptr ? qtext(tab->document().model().source.label()) : QString());
  setWindowTitle(tab != nullptr ? tab->document().name() + " — LiteLens" : "LiteLens");
  statusBar()->clearMessage();
  menus_->refresh();
}

QWidget* MainWindow::welcome_page() {
  if (welcome_ != nullptr) {
    welcome_->reload_recent();
    return welcome_;
  }
  welcome_ = new WelcomePage(pages_);
  pages_->addWidget(welcome_);
  connect(welcome_, &WelcomePage::open_requested, commands_.get(), &Commands::choose_files);
  connect(welcome_, &WelcomePage::sample_requested, this, [this] { commands_->open_sample(true); });
  connect(welcome_, &WelcomePage::recent_chosen, this,
          [this](const ModelAddress& address) { workspace_.open(address); });
  return welcome_;
}

bool MainWindow::is_settled() const {
  if (workspace_.is_opening()) return false;
  if (!shown_) return true;
  const auto* properties = shown_->built<PropertiesPanel>(PanelId::Properties);
  return shown_->built<GraphPanel>(PanelId::Graph)->is_drawn() &&
         shown_->checks().graph_checked() && (properties == nullptr || properties->is_complete());
}

void MainWindow::restore_size() {
  if (restoreGeometry(QSettings().value(kGeometryKey).toByteArray())) return;
  const QSize usual(1440, 900);
  resize(audience_ == Audience::Person ? usual.boundedTo(screen()->availableSize() - QSize(0, 30))
                                       : usual);
}

void MainWindow::reset() {
  show_tab(nullptr);
  // Panels read their settings when they are built. Two also hold work that must not be lost.
  for (int index = 0; index < workspace_.count(); ++index) {
    workspace_.tab(index).discard_panels({PanelId::Graph, PanelId::Compare});
  }
  reset_settings();
  graph_actions_->reset_settings();
  Theme::instance().apply(stored_theme());
  workbench_->reset_layout();
  show_tab(workspace_.current());
}

void MainWindow::store_layout() {
  if (!isVisible() || workbench_->is_maximized()) return;
  QByteArray layout = saveGeometry() + workbench_->saveState();
  for (const PanelDock* dock : workbench_->findChildren<PanelDock*>(Qt::FindDirectChildrenOnly)) {
    layout += panel_kind(dock->current_panel()).key;
  }
  if (std::exchange(stored_layout_, layout) == layout) return;
  QSettings().setValue(kGeometryKey, saveGeometry());
  workbench_->save_layout();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(commands_->may_quit());
  if (!event->isAccepted()) return;
  QSettings().setValue(kGeometryKey, saveGeometry());
  workbench_->save_layout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
    // Never a move, after which a file manager would delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
  }
}

void MainWindow::dropEvent(QDropEvent* event) {
  // Afterwards, so that a question does not hold up the program that is dragging.
  QTimer::singleShot(0, this, [this, urls = event->mimeData()->urls()] {
    for (const QUrl& url : urls) {
      if (url.isLocalFile()) commands_->open_dropped(to_path(url.toLocalFile()));
    }
  });
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

}  // namespace litelens::ui
