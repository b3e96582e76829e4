#include "ui/window/menus.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QPushButton>
#include <QToolBar>
#include <algorithm>

#include "core/analysis/health/health_check.h"
#include "core/analysis/targets/target.h"
#include "ui/compare/compare_panel.h"
#include "ui/dialogs/graph_choice.h"
#include "ui/graph/graph_actions.h"
#include "ui/panels/help_window.h"
#include "ui/panels/properties_panel.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/window/commands.h"
#include "ui/window/panel_dock.h"
#include "ui/window/rewrite_commands.h"
#include "ui/window/workbench.h"

namespace litelens::ui {

Menus::Menus(QMainWindow& window, Workspace& workspace, Workbench& workbench, Commands& commands,
             RewriteCommands& rewrites, GraphActions& graph)
    : window_(window),
      workspace_(workspace),
      workbench_(workbench),
      commands_(commands),
      rewrites_(rewrites),
      graph_(graph) {
  QMenuBar* bar = window.menuBar();
  make_file_menu(bar->addMenu(tr("&File")));
  make_view_menu(bar->addMenu(tr("&View")));

  QMenu* go = bar->addMenu(tr("&Go"));
  graph.fill_go_menu(go);
  go->addSeparator();
  for (const int step : {1, -1}) {
    add(go, step > 0 ? tr("Next Tab") : tr("Previous Tab"),
        QKeySequence(step > 0 ? "Ctrl+Tab" : "Ctrl+Shift+Tab"), [this, step](ModelTab& tab) {
          const int count = workspace_.count();
          workspace_.set_current(
              &workspace_.tab((workspace_.index_of(&tab) + step + count) % count));
        });
  }

  make_model_menu(bar->addMenu(tr("&Model")));
  make_profile_menu(bar->addMenu(tr("&Profile")));
  make_panels_menu(bar->addMenu(tr("P&anels")));
  QMenu* help = bar->addMenu(tr("&Help"));
  help->addAction(tr("&Operator Help"), QKeySequence("F1"), this, &Menus::show_operator_help);
  help->addAction(tr("&About LiteLens"), &commands, &Commands::show_about);
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& keys,
                    std::function<void(ModelTab&)> act, Condition when) {
  QAction* action = menu->addAction(text, keys, this, [this, act = std::move(act)] {
    if (workspace_.current() != nullptr) act(*workspace_.current());
  });
  conditions_.emplace_back(action, std::move(when));
  return action;
}

void Menus::last_needs(QMenu* menu, Capability capability) {
  needs_.push_back({menu, menu->actions().constLast(), capability});
}

void Menus::explain_unavailable(const Model* model) {
  for (const Need& need : needs_) need.menu->setToolTipsVisible(false);
  for (const auto& [menu, action, capability] : needs_) {
    const Unavailable why = model != nullptr ? why_unavailable(*model, capability) : Unavailable();
    if (why.reason.empty()) {
      action->setToolTip(toolbar_tips_.value(action));
      continue;
    }
    action->setEnabled(false);
    action->setToolTip(plain_tooltip(qlines(why.text())));
    menu->setToolTipsVisible(true);
  }
  if (profile_button_ == nullptr) return;
  const bool runs = model == nullptr || can(*model, Capability::Run);
  profile_button_->setEnabled(runs);
  profile_button_->setToolTip(runs ? QString() : run_->toolTip());
}

// On the selected operator, or on the one that gives or reads the selected tensor.
void Menus::show_operator_help() {
  const Operator* op = nullptr;
  if (workspace_.current() != nullptr) {
    const Document& document = workspace_.current()->document();
    const auto [selected, tensor] = document.selection();
    const int index = tensor == kNone ? selected : place_of_tensor(document.graph(), 0, tensor).op;
    if (index != kNone) op = &document.graph().operators[index];
  }
  auto* help = window_.findChild<HelpWindow*>();
  (help != nullptr ? help : new HelpWindow(&window_))->present(op);
}

void Menus::refresh() {
  ModelTab* tab = workspace_.current();
  for (const auto& [action, when] : conditions_) {
    action->setEnabled(tab != nullptr && (!when || when(*tab)));
  }
  explain_unavailable(tab != nullptr ? &tab->document().model() : nullptr);
  themes_->actions()[static_cast<int>(Theme::instance().mode())]->setChecked(true);
}

void Menus::make_view_menu(QMenu* menu) {
  graph_.fill_view_menu(menu);
  menu->addSeparator();
  side_ = add_dock_toggle(menu, tr("Side Pane&ls"), QKeySequence("Ctrl+B"), Workbench::Edge::Side);
  bottom_ =
      add_dock_toggle(menu, tr("&Bottom Panels"), QKeySequence("Ctrl+J"), Workbench::Edge::Bottom);
  QMenu* theme = menu->addMenu(tr("&Theme"));
  themes_ = new QActionGroup(this);
  for (const auto& [text, mode] : {std::pair(tr("As the &System"), ThemeMode::System),
                                   {tr("&Light"), ThemeMode::Light},
                                   {tr("&Dark"), ThemeMode::Dark}}) {
    QAction* action = theme->addAction(text, this, [chosen = mode] {
      store_theme(chosen);
      Theme::instance().apply(chosen);
    });
    action->setCheckable(true);
    themes_->addAction(action);
  }
  menu->addAction(tr("&Reset Layout and Settings"), this, &Menus::reset_requested);
}

QAction* Menus::add_dock_toggle(QMenu* menu, const QString& text, const QKeySequence& keys,
                                Workbench::Edge edge) {
  const auto any_shown = [this, edge] { return workbench_.is_shown(edge); };
  QAction* action = add(menu, text, keys, [this, edge](ModelTab&) { workbench_.toggle(edge); });
  action->setCheckable(true);
  action->setChecked(any_shown());
  action->setIconVisibleInMenu(false);
  for (const PanelPlace place : {PanelPlace::Inspector, PanelPlace::Tables, PanelPlace::Plots}) {
    connect(&workbench_.dock(place), &QDockWidget::visibilityChanged, this,
            [action, any_shown] { action->setChecked(any_shown()); });
  }
  return action;
}

void Menus::make_model_menu(QMenu* menu) {
  add(menu, tr("&Overview"), {}, [this](ModelTab& tab) {
    tab.document().clear_selection();
    workbench_.focus_panel(PanelId::Properties);
  });
  add(menu, tr("Explain a &Buffer Size"), {}, [this](ModelTab&) {
    static_cast<PropertiesPanel*>(workbench_.show_panel(PanelId::Properties))
        ->ask_for_buffer_size();
  });
  for (const auto& [text, id] : {std::pair(tr("&Analyzer Report"), PanelId::Report),
                                 {tr("&Problems"), PanelId::Problems},
                                 {tr("TFLite &Micro Arena"), PanelId::Arena},
                                 {tr("Packed &Files"), PanelId::Files}}) {
    add(menu, text, {}, [this, panel = id](ModelTab&) { workbench_.focus_panel(panel); });
    if (const auto needs = panel_kind(id).needs) last_needs(menu, *needs);
  }
  make_target_menu(menu->addMenu(tr("&Target")));
  menu->addSeparator();
  compare_ = add(menu, tr("&Compare…"), QKeySequence("Ctrl+Shift+C"), [this](ModelTab&) {
    static_cast<ComparePanel*>(workbench_.show_panel(PanelId::Compare))->choose_and_compare();
  });
  last_needs(menu, Capability::Compare);
  const auto idle = [](ModelTab& tab) { return !tab.rewriter().is_running(); };
  add(
      menu, tr("&Quantize…"), QKeySequence("Ctrl+Shift+N"),
      [this](ModelTab& tab) { rewrites_.ask_and_quantize(tab); }, idle);
  last_needs(menu, Capability::Rewrite);
  add(
      menu, tr("&Edit…"), QKeySequence("Ctrl+Shift+D"),
      [this](ModelTab& tab) { rewrites_.ask_and_edit(tab, {entry_subgraph(tab.document())}); },
      idle);
  last_needs(menu, Capability::Rewrite);
}

void Menus::make_target_menu(QMenu* menu) {
  auto* choices = new QActionGroup(menu);
  for (const Target* target : all_targets()) {
    QAction* action = add(menu, qtext(target->name), {},
                          [target](ModelTab& tab) { tab.document().set_target(*target); });
    action->setCheckable(true);
    choices->addAction(action);
    last_needs(menu, Capability::Check);
    connect(menu, &QMenu::aboutToShow, action, [this, action, target] {
      ModelTab* tab = workspace_.current();
      action->setChecked(tab != nullptr && &tab->document().target() == target);
    });
  }
  menu->addSeparator();
  add(menu, tr("&Next Target"), QKeySequence("Ctrl+T"), [](ModelTab& tab) {
    const auto targets = all_targets();
    const auto current = std::ranges::find(targets, &tab.document().target()) - targets.begin();
    const Target& next = *targets[(current + 1) % targets.size()];
    tab.document().set_target(next);
    tab.document().announce(tr("Target: %1").arg(qtext(next.name)));
  });
  last_needs(menu, Capability::Check);
}

void Menus::make_profile_menu(QMenu* menu) {
  const auto idle = [](ModelTab& tab) { return !tab.profiler().is_running(); };
  run_ = add(
      menu, tr("&Run…"), QKeySequence("Ctrl+R"),
      [this](ModelTab& tab) { commands_.ask_and_profile(tab); }, idle);
  last_needs(menu, Capability::Run);
  add(
      menu, tr("&Predict…"), QKeySequence("Ctrl+P"),
      [this](ModelTab& tab) { commands_.ask_and_predict(tab); }, idle);
  last_needs(menu, Capability::Run);
  add(
      menu, tr("Run &Again"), QKeySequence("Ctrl+Shift+R"),
      [](ModelTab& tab) { tab.profiler().run(ProfilePlan(*tab.profiler().last_plan())); },
      [idle](ModelTab& tab) { return idle(tab) && tab.profiler().last_plan(); });
  last_needs(menu, Capability::Run);
  stop_ = add(
      menu, tr("&Cancel"), QKeySequence("Ctrl+."), [](ModelTab& tab) { tab.profiler().cancel(); },
      std::not_fn(idle));
}

void Menus::make_panels_menu(QMenu* menu) {
  for (const PanelKind& kind : panel_kinds()) {
    add(menu, tr(kind.title), QKeySequence(kind.shortcut),
        [this, id = kind.id](ModelTab&) { workbench_.focus_panel(id); });
  }
  add(menu, tr("Next Panel"), QKeySequence("F6"),
      [this](ModelTab&) { workbench_.focus_next_area(1); });
  add(menu, tr("Previous Panel"), QKeySequence("Shift+F6"),
      [this](ModelTab&) { workbench_.focus_next_area(-1); });
  add(menu, tr("Maximize or Restore Panel"), QKeySequence("Ctrl+Shift+M"),
      [this](ModelTab&) { workbench_.toggle_maximized(); });
  menu->addSeparator();
  for (const PanelKind& kind : panel_kinds()) {
    if (kind.has_actions) add_panel_actions(menu, kind);
  }
}

// The actions belong to the current tab's panel, and are current only while it is in view. With an
// entry for every panel, the menu would be higher than a laptop's screen.
void Menus::add_panel_actions(QMenu* panels, const PanelKind& kind) {
  QMenu* menu = panels->addMenu(tr("In %1").arg(tr(kind.title)));
  conditions_.emplace_back(menu->menuAction(), [&kind](ModelTab& tab) {
    return applies_to(kind, tab.document().model());
  });
  const auto in_view = [this, id = kind.id] {
    const ModelTab* tab = workspace_.current();
    const auto* panel = tab != nullptr ? tab->built<QWidget>(id) : nullptr;
    return panel != nullptr && panel->isVisible();
  };
  connect(panels, &QMenu::aboutToShow, menu,
          [menu, in_view] { menu->menuAction()->setVisible(in_view()); });
  connect(menu, &QMenu::aboutToShow, this, [this, menu, in_view, id = kind.id] {
    menu->clear();
    if (in_view()) menu->addActions(workbench_.panel(id).menu_actions());
  });
  connect(&workspace_, &Workspace::changed, menu, &QMenu::clear);
}

void Menus::fill_toolbar(QToolBar& toolbar, QWidget* tabs) {
  const auto add_button = [&](QAction* action, const char* name, const QString& tip) {
    action->setIcon(icon(name));
    action->setIconVisibleInMenu(false);
    action->setToolTip(
        QString("%1 (%2)").arg(tip, action->shortcut().toString(QKeySequence::NativeText)));
    toolbar_tips_[action] = action->toolTip();
    toolbar.addAction(action);
    toolbar.widgetForAction(action)->setAccessibleName(tip);
  };
  add_button(open_, "open", tr("Open a model"));
  toolbar.addWidget(tabs);
  add_button(compare_, "compare", tr("Compare with another model"));
  add_button(export_profile_, "export", tr("Export the profile CSV"));
  toolbar.addSeparator();
  add_button(bottom_, "dock-bottom", tr("Bottom panels"));
  add_button(side_, "dock-right", tr("Side panels"));
  toolbar.addSeparator();

  auto* profile = new QPushButton(&toolbar);
  profile_button_ = profile;
  profile->setObjectName("profile_button");
  profile->setMinimumWidth(104);
  profile->setIconSize({14, 14});
  set_role(profile, "primary");
  toolbar.addWidget(profile);

  const auto relabel = [this, profile] {
    const bool running = stop_->isEnabled();
    profile->setText(" " + (running ? tr("Cancel") : tr("Profile…")));
    profile->setIcon(icon(running ? "stop" : "play",
                          profile->isEnabled() ? colors().on_accent : colors().muted));
  };
  relabel();
  connect(stop_, &QAction::enabledChanged, profile, relabel);
  connect(run_, &QAction::changed, profile, relabel, Qt::QueuedConnection);
  connect(&Theme::instance(), &Theme::changed, profile, relabel);
  connect(profile, &QPushButton::clicked, this,
          [this] { (stop_->isEnabled() ? stop_ : run_)->trigger(); });
}

}  // namespace litelens::ui
