#include "ui/window/workbench.h"

#include <QApplication>
#include <QHideEvent>
#include <QKeyEvent>
#include <QSettings>
#include <QStackedWidget>
#include <QVBoxLayout>
#include <algorithm>
#include <utility>

#include "core/analysis/health/finding.h"
#include "ui/document/compare_runner.h"
#include "ui/window/model_tab.h"
#include "ui/window/notice_bar.h"
#include "ui/window/panel_dock.h"
#include "ui/window/panel_strip.h"

namespace litelens::ui {
namespace {

constexpr const char* kDocksKey = "window/docks";
constexpr const char* kPlotsClosedKey = "window/plots_closed";
constexpr const char* kPlotsHeightKey = "window/plots_height";
constexpr const char* kUnsizedKey = "window/docks_never_shown";

// Enough for six operators of a MobileNet, under the graph's bar.
constexpr int kLeastGraphHeight = 590;

QString panel_setting_key(const PanelDock& dock) { return "window/panel_in_" + dock.objectName(); }

bool has_something_to_plot(const Document& document) {
  // Axes, paddings and shapes are read in Properties.
  constexpr std::int64_t kFewestPlotted = 9;
  const Selection& selection = document.selection();
  const ProfileState state = document.profiling().state;
  if (state == ProfileState::Running) return true;
  if (selection.empty()) return false;
  if (state != ProfileState::None) return true;
  const Subgraph& graph = document.graph();
  if (selection.op == kNone) return underlying_constant(graph, selection.tensor) != kNone;
  return std::ranges::any_of(graph.operators[selection.op].inputs, [&](int tensor) {
    return tensor != kNone && underlying_constant(graph, tensor) != kNone &&
           element_count(graph.tensors[tensor].shape).value_or(0) >= kFewestPlotted;
  });
}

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
      strip_(new PanelStrip(PanelPlace::Tables, this)),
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
  layout->addWidget(strip_);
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
  connect(strip_, &PanelStrip::chosen, this, &Workbench::focus_panel);
  connect(&dock(PanelPlace::Tables), &QDockWidget::visibilityChanged, this,
          [this] { strip_->setVisible(dock(PanelPlace::Tables).isHidden()); });
  connect(&dock(PanelPlace::Plots), &PanelDock::closed, this, [this] { plots_closed_ = true; });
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
  // Only a saved analysis brings a comparison back; for any other tab that panel would be empty.
  if (tab != nullptr && std::exchange(compare_was_in_front_, false) &&
      tab->document().comparer().plan().comparison) {
    dock(panel_kind(PanelId::Compare).place).set_current_panel(PanelId::Compare);
  }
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
  for (const auto signal : {&Document::selection_changed, &Document::profile_changed}) {
    connect(&tab->document(), signal, this, &Workbench::follow_plots);
  }
  follow_plots();
}

void Workbench::follow_plots() {
  PanelDock& plots = dock(PanelPlace::Plots);
  if (!tab_ || !isVisible() || plots_closed_ || plots.isFloating() || !before_maximizing_.isEmpty())
    return;
  if (has_something_to_plot(tab_->document())) return show_dock(plots);
  // At the bottom, their coming and going would resize the graph at each step along it.
  const bool stay = plots_asked_for_ || focused_dock() == &plots ||
                    dockWidgetArea(&plots) == Qt::BottomDockWidgetArea;
  if (stay && !tab_->document().selection().empty()) return;
  plots_asked_for_ = false;
  note_plots_height();
  plots.hide();
}

void Workbench::note_plots_height() {
  PanelDock& plots = dock(PanelPlace::Plots);
  if (!plots.isHidden() && !plots.isFloating() && dock(PanelPlace::Inspector).isVisibleTo(this) &&
      dockWidgetArea(&plots) == dockWidgetArea(&dock(PanelPlace::Inspector)))
    plots_height_ = plots.height();
}

// A dock that was never on show has no size to return to.
void Workbench::show_dock(PanelDock& shown) {
  if (!shown.isHidden()) return;
  shown.show();
  const bool at_the_side =
      &shown == &dock(PanelPlace::Plots) && dockWidgetArea(&shown) != Qt::BottomDockWidgetArea;
  if (unsized_.removeOne(&shown) || at_the_side) size_dock(shown);
}

void Workbench::count_problems() {
  const auto serious = [](const Finding& finding) { return finding.severity != Severity::Note; };
  const auto count = tab_ ? std::ranges::count_if(*tab_->document().findings(), serious) : 0;
  dock(panel_kind(PanelId::Problems).place).set_count(PanelId::Problems, static_cast<int>(count));
  strip_->set_count(PanelId::Problems, static_cast<int>(count));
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
    if (place == PanelPlace::Plots) {
      plots_closed_ = false;
      plots_asked_for_ = true;
    }
    show_dock(dock(place));
    dock(place).raise();
  }
  return panel(id).widget;
}

void Workbench::focus_panel(PanelId id) { focus_inside(show_panel(id)); }

void Workbench::focus_next_area(int step) {
  QList<PanelDock*> areas;  // Null for the graph.
  if (centralWidget()->isVisible()) areas << nullptr;
  for (const PanelPlace place : {PanelPlace::Inspector, PanelPlace::Plots, PanelPlace::Tables}) {
    if (dock(place).isVisible()) areas << &dock(place);
  }
  if (areas.isEmpty()) return;
  const PanelDock* next =
      areas[(areas.indexOf(focused_dock()) + step + 2 * areas.size()) % areas.size()];
  focus_panel(next == nullptr ? PanelId::Graph : next->current_panel());
}

QList<PanelDock*> Workbench::docks_at(Edge edge) const {
  PanelDock& plots = dock(PanelPlace::Plots);
  QList<PanelDock*> docks{&dock(edge == Edge::Bottom ? PanelPlace::Tables : PanelPlace::Inspector)};
  if ((dockWidgetArea(&plots) == Qt::BottomDockWidgetArea) == (edge == Edge::Bottom))
    docks << &plots;
  return docks;
}

bool Workbench::is_shown(Edge edge) const {
  return !std::ranges::all_of(docks_at(edge), &QWidget::isHidden);
}

void Workbench::toggle(Edge edge) {
  const bool shown = is_shown(edge);
  unmaximize();
  const QList<PanelDock*> docks = docks_at(edge);
  if (docks.size() > 1) plots_closed_ = shown;
  if (!shown) {
    show_dock(*docks.first());
    return follow_plots();
  }
  if (docks.contains(focused_dock())) focus_panel(PanelId::Graph);
  for (PanelDock* each : docks) each->hide();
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

void Workbench::set_maximized(PanelId id, bool on) {
  if (!on) return unmaximize();
  PanelDock& holder = dock(panel_kind(id).place);
  if (before_maximizing_.isEmpty() && !holder.isFloating()) maximize(&holder);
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
  settings.setValue(kPlotsClosedKey, plots_closed_);
  note_plots_height();
  settings.setValue(kPlotsHeightKey, plots_height_);
  QStringList unsized;
  for (const PanelDock* dock : unsized_) unsized << dock->objectName();
  settings.setValue(kUnsizedKey, unsized.join(' '));
  for (const PanelDock* dock : docks_) {
    settings.setValue(panel_setting_key(*dock), panel_kind(dock->current_panel()).key);
  }
}

void Workbench::restore_layout() {
  const QSettings settings;
  waiting_layout_ = settings.value(kDocksKey).toByteArray();
  plots_closed_ = settings.value(kPlotsClosedKey).toBool();
  plots_height_ = settings.value(kPlotsHeightKey).toInt();
  hidden_means_closed_ = !waiting_layout_.isEmpty() && !settings.contains(kPlotsClosedKey);
  for (PanelDock* dock : docks_) {
    if (settings.value(kUnsizedKey).toString().contains(dock->objectName())) unsized_ << dock;
  }
  for (const PanelKind& kind : panel_kinds()) {
    if (kind.place == PanelPlace::Center) continue;
    if (settings.value(panel_setting_key(dock(kind.place))).toString() != kind.key) continue;
    if (kind.id == PanelId::Compare) {
      compare_was_in_front_ = true;
    } else {
      dock(kind.place).set_current_panel(kind.id);
    }
  }
}

void Workbench::reset_layout() {
  unmaximize();
  waiting_layout_.clear();
  for (PanelDock* dock : docks_) dock->setFloating(false);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  addDockWidget(Qt::RightDockWidgetArea, &dock(PanelPlace::Inspector));
  addDockWidget(Qt::RightDockWidgetArea, &dock(PanelPlace::Plots), Qt::Vertical);
  addDockWidget(Qt::BottomDockWidgetArea, &dock(PanelPlace::Tables));
  dock(PanelPlace::Tables).set_current_panel(PanelId::Tensors);
  dock(PanelPlace::Plots).set_current_panel(PanelId::Histogram);
  dock(PanelPlace::Inspector).show();
  dock(PanelPlace::Tables).hide();
  dock(PanelPlace::Plots).hide();
  plots_closed_ = false;
  plots_height_ = 0;
  sized_ = false;
  if (isVisible()) size_docks();
}

int Workbench::usual_tables_height() const { return std::clamp(height() * 42 / 100, 200, 330); }

void Workbench::size_docks() {
  sized_ = true;
  unsized_ = {&dock(PanelPlace::Tables), &dock(PanelPlace::Plots)};
  resizeDocks({&dock(PanelPlace::Inspector)}, {std::clamp(width() * 34 / 100, 320, 620)},
              Qt::Horizontal);
  if (height() - usual_tables_height() >= kLeastGraphHeight) show_dock(dock(PanelPlace::Tables));
}

void Workbench::size_dock(PanelDock& sized) {
  PanelDock* inspector = &dock(PanelPlace::Inspector);
  if (dockWidgetArea(&sized) == Qt::BottomDockWidgetArea) {
    resizeDocks({&sized}, {usual_tables_height()}, Qt::Vertical);
  } else if (dockWidgetArea(&sized) == dockWidgetArea(inspector) && inspector->isVisible()) {
    const int plots = plots_height_ > 0 ? std::min(plots_height_, height() * 4 / 5)
                                        : std::min(height() * 45 / 100, 420);
    // One pixel is the line between them.
    resizeDocks({inspector, &sized}, {height() - plots - 1, plots}, Qt::Vertical);
    layout()->activate();
  }
}

void Workbench::showEvent(QShowEvent* event) {
  QMainWindow::showEvent(event);
  if (event->spontaneous()) return;
  if (restoreState(std::exchange(waiting_layout_, {}), kSettingsFormat)) {
    sized_ = true;
    if (std::exchange(hidden_means_closed_, false))
      plots_closed_ = dock(PanelPlace::Plots).isHidden();
  }
  if (!sized_) size_docks();
  strip_->setVisible(dock(PanelPlace::Tables).isHidden());
  follow_plots();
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
