#include "ui/window/workbench.h"

#include <QApplication>
#include <QHideEvent>
#include <QKeyEvent>
#include <QSettings>
#include <QStackedWidget>
#include <QVBoxLayout>
#include <algorithm>

#include "core/analysis/health/finding.h"
#include "ui/window/model_tab.h"
#include "ui/window/notice_bar.h"
#include "ui/window/panel_dock.h"

namespace litelens::ui {
namespace {

constexpr const char* kDocksKey = "window/docks";

QString panel_setting_key(const PanelDock& dock) { return "window/panel_in_" + dock.objectName(); }

// A panel's content, in preference to the controls above it.
void focus_inside(QWidget* panel) {
  QWidget* target = panel;
  if (panel->focusProxy() == nullptr || !panel->focusProxy()->isVisible()) {
    int largest = 0;
    for (QWidget* child : panel->findChildren<QWidget*>()) {
      const int area = child->width() * child->height();
      if (!child->isVisible() || (child->focusPolicy() & Qt::TabFocus) == 0 || area <= largest) {
        continue;
      }
      largest = area;
      target = child;
    }
  }
  target->window()->activateWindow();
  target->setFocus(Qt::ShortcutFocusReason);
}

}  // namespace

Workbench::Workbench(QWidget* parent)
    : QMainWindow(parent),
      notice_bar_(new NoticeBar(this)),
      graphs_(new QStackedWidget(this)),
      docks_{new PanelDock(PanelPlace::Inspector, "inspector", tr("Properties"), this),
             new PanelDock(PanelPlace::Tables, "tables", tr("Tables"), this),
             new PanelDock(PanelPlace::Plots, "plots", tr("Plots and Values"), this)} {
  setWindowFlags(Qt::Widget);
  setDockOptions(AllowNestedDocks);
  graphs_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  graphs_->setMinimumSize(300, 120);
  graphs_->addWidget(new QWidget(graphs_));
  auto* center = new QWidget(this);
  auto* layout = new QVBoxLayout(center);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(notice_bar_);
  layout->addWidget(graphs_, 1);
  setCentralWidget(center);
  for (PanelDock* dock : docks_) {
    connect(dock, &PanelDock::maximize_toggled, this, [this, dock] {
      if (before_maximizing_.isEmpty()) {
        maximize(dock);
      } else {
        unmaximize();
      }
    });
    // Hiding the only thing in view, or dragging it out, must not leave the window empty.
    const auto keep_something = [this] {
      if (centralWidget()->isHidden() && std::ranges::none_of(docks_, [](PanelDock* other) {
            return !other->isHidden() && !other->isFloating();
          }))
        unmaximize();
    };
    connect(dock->toggleViewAction(), &QAction::toggled, this, keep_something,
            Qt::QueuedConnection);
    connect(dock, &QDockWidget::topLevelChanged, this, keep_something, Qt::QueuedConnection);
  }
  reset_layout();
  qApp->installEventFilter(this);
}

// On X11 a text or number field takes Ctrl+E for "end of line", which would keep it from exporting.
bool Workbench::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride) return false;
  const auto* field = qobject_cast<QWidget*>(watched);
  return field != nullptr && isAncestorOf(field) &&
         static_cast<QKeyEvent*>(event)->keyCombination() == (Qt::CTRL | Qt::Key_E);
}

PanelDock& Workbench::dock(PanelPlace place) const {
  return *docks_[static_cast<std::size_t>(place) - 1];
}

void Workbench::show_tab(ModelTab* tab) {
  if (tab_) {
    tab_->disconnect(this);
    tab_->document().disconnect(this);
  }
  const bool typing_in_a_dock = tab_ && focused_dock() != nullptr;
  tab_ = tab;
  for (PanelDock* dock : docks_) dock->show_tab(tab);
  notice_bar_->set_notice(tab != nullptr ? tab->notice() : Notice{});
  count_problems();
  if (tab == nullptr) {
    graphs_->setCurrentIndex(0);
    return;
  }
  QWidget* graph = raise_panel(*graphs_, *tab, PanelId::Graph);
  if (!typing_in_a_dock) graph->setFocus();
  connect(tab, &ModelTab::notice_changed, this,
          [this] { notice_bar_->set_notice(tab_->notice()); });
  connect(&tab->document(), &Document::findings_changed, this, &Workbench::count_problems);
}

void Workbench::count_problems() {
  const auto serious = [](const Finding& finding) { return finding.severity != Severity::Note; };
  const auto count = tab_ ? std::ranges::count_if(*tab_->document().findings(), serious) : 0;
  dock(panel_kind(PanelId::Problems).place).set_count(PanelId::Problems, static_cast<int>(count));
}

const Panel& Workbench::panel(PanelId id) {
  const PanelPlace place = panel_kind(id).place;
  return place == PanelPlace::Center ? tab_->panel(id, graphs_) : dock(place).panel(id);
}

QWidget* Workbench::show_panel(PanelId id) {
  const PanelPlace place = panel_kind(id).place;
  if ((place == PanelPlace::Center ? centralWidget() : &dock(place))->isHidden()) unmaximize();
  if (place != PanelPlace::Center) {
    dock(place).set_current_panel(id);
    dock(place).show();
    dock(place).raise();
  }
  return panel(id).widget;
}

void Workbench::focus_panel(PanelId id) { focus_inside(show_panel(id)); }

void Workbench::focus_next_area() {
  const auto here = std::ranges::find(docks_, focused_dock());
  const auto next = std::find_if(here == docks_.end() ? docks_.begin() : here + 1, docks_.end(),
                                 [](PanelDock* dock) { return dock->isVisible(); });
  focus_panel(next == docks_.end() ? PanelId::Graph : (*next)->current_panel());
}

PanelDock* Workbench::focused_dock() const {
  for (PanelDock* dock : docks_) {
    if (dock->isAncestorOf(QApplication::focusWidget())) return dock;
  }
  return nullptr;
}

void Workbench::maximize(PanelDock* dock) {
  before_maximizing_ = saveState();
  centralWidget()->setVisible(dock == nullptr || dock->isFloating());
  for (PanelDock* other : docks_) {
    if (other != dock && !other->isFloating()) other->hide();
    other->show_as_maximized(true);
  }
}

void Workbench::unmaximize() {
  if (before_maximizing_.isEmpty()) return;
  centralWidget()->show();
  restoreState(std::exchange(before_maximizing_, {}));
  for (PanelDock* dock : docks_) dock->show_as_maximized(false);
}

void Workbench::toggle_maximized() {
  if (before_maximizing_.isEmpty()) {
    maximize(focused_dock());
  } else {
    unmaximize();
  }
}

void Workbench::save_layout() {
  unmaximize();
  if (!sized_ && waiting_layout_.isEmpty()) return;
  QSettings settings;
  settings.setValue(kDocksKey,
                    waiting_layout_.isEmpty() ? saveState(kSettingsFormat) : waiting_layout_);
  for (const PanelDock* dock : docks_) {
    settings.setValue(panel_setting_key(*dock), panel_kind(dock->current_panel()).key);
  }
}

void Workbench::restore_layout() {
  const QSettings settings;
  waiting_layout_ = settings.value(kDocksKey).toByteArray();
  for (const PanelKind& kind : panel_kinds()) {
    // No comparison outlives the program, so that panel would come back empty.
    if (kind.place == PanelPlace::Center || kind.id == PanelId::Compare) continue;
    if (settings.value(panel_setting_key(dock(kind.place))).toString() == kind.key) {
      dock(kind.place).set_current_panel(kind.id);
    }
  }
}

void Workbench::reset_layout() {
  unmaximize();
  waiting_layout_.clear();
  for (PanelDock* dock : docks_) dock->setFloating(false);
  addDockWidget(Qt::RightDockWidgetArea, &dock(PanelPlace::Inspector));
  addDockWidget(Qt::BottomDockWidgetArea, &dock(PanelPlace::Tables));
  addDockWidget(Qt::BottomDockWidgetArea, &dock(PanelPlace::Plots));
  dock(PanelPlace::Tables).set_current_panel(PanelId::Tensors);
  dock(PanelPlace::Plots).set_current_panel(PanelId::Histogram);
  for (PanelDock* dock : docks_) dock->show();
  sized_ = false;
  if (isVisible()) size_docks();
}

// The plots line up under the properties.
void Workbench::size_docks() {
  sized_ = true;
  const int side = std::clamp(width() * 34 / 100, 320, 620);
  resizeDocks({docks_[0], docks_[1], docks_[2]}, {side, std::max(width() - side - 1, side), side},
              Qt::Horizontal);
  const int bottom = std::clamp(height() * 40 / 100, 200, 440);
  resizeDocks({docks_[1], docks_[2]}, {bottom, bottom}, Qt::Vertical);
}

void Workbench::showEvent(QShowEvent* event) {
  QMainWindow::showEvent(event);
  if (restoreState(std::exchange(waiting_layout_, {}), kSettingsFormat)) sized_ = true;
  if (!sized_) size_docks();
}

// Floating docks would otherwise stay, empty, over the welcome page.
void Workbench::hideEvent(QHideEvent* event) {
  QMainWindow::hideEvent(event);
  if (event->spontaneous() || std::ranges::none_of(docks_, &QDockWidget::isFloating)) return;
  unmaximize();
  waiting_layout_ = saveState(kSettingsFormat);
  for (PanelDock* dock : docks_) {
    if (dock->isFloating()) dock->hide();
  }
}

}  // namespace litelens::ui
