#include "ui/graph/graph_actions.h"

#include <QAction>
#include <QActionGroup>
#include <QMenu>

#include "core/model/capabilities.h"
#include "ui/graph/annotator.h"
#include "ui/graph/graph_panel.h"
#include "ui/graph/navigator.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QList<QKeySequence> graph_keys(const char* keys) { return QKeySequence::listFromString(keys); }

void add_graph_actions(QMenu* menu, const QList<QAction*>& actions) {
  for (QAction* action : actions) {
    if (action == nullptr) {
      menu->addSeparator();
    } else {
      menu->addAction(action);
    }
  }
}

}  // namespace

GraphActions::GraphActions(QWidget* window)
    : QObject(window),
      window_(window),
      options_(GraphOptions::load()),
      export_(add("graph_export", tr("Export &Graph…"), graph_keys("Ctrl+Shift+E"),
                  &GraphPanel::export_with_dialog)) {
  add_view_actions();
  add_go_actions();
  show_state();
}

QAction* GraphActions::add(const char* name, const QString& text, const QList<QKeySequence>& keys,
                           Act act, Test enabled) {
  auto* action = new QAction(text, this);
  action->setObjectName(name);
  action->setShortcuts(keys);
  window_->addAction(action);
  connect(action, &QAction::triggered, this, [this, act = std::move(act)] {
    if (panel_) act(*panel_);
    show_state();
  });
  entries_.push_back({action, std::move(enabled)});
  return action;
}

QAction* GraphActions::add_option(const char* name, const QString& text,
                                  const QList<QKeySequence>& keys, bool& option) {
  QAction* action = add(name, text, keys, [this, &option](GraphPanel&) {
    option = !option;
    apply_options();
  });
  action->setCheckable(true);
  entries_.back().checked = [&option] { return option; };
  return action;
}

void GraphActions::check_last_if(Test test) {
  entries_.back().action->setCheckable(true);
  entries_.back().checked = [this, test = std::move(test)] { return panel_ && test(*panel_); };
}

// Netron's Shift+Up, Shift+Down, Backspace and Shift+Backspace are keys of the view, not shortcuts,
// which would take them from the tables.
void GraphActions::add_view_actions() {
  DrawingOptions& drawing = options_.drawing;
  view_actions_ = {
      add_option("graph_attributes", tr("Show &Attributes"), graph_keys("Ctrl+D"),
                 drawing.attributes),
      add_option("graph_weights", tr("Show &Weights"), graph_keys("Ctrl+I"), drawing.weights),
      add_option("graph_names", tr("Show &Names"), graph_keys("Ctrl+U"), drawing.names),
      add_option("graph_numbers", tr("Show Node N&umbers"), {}, drawing.numbers),
      add_option("graph_badges", tr("Show Problem Bad&ges"), {}, options_.badges),
      add_option("graph_show_overview", tr("Show O&verview Strip"), {}, options_.overview),
      add_option("graph_horizontal", tr("&Horizontal Layout"), graph_keys("Ctrl+K"),
                 drawing.horizontal),
      add_option("graph_wheel_zooms", tr("&Mouse Wheel Zooms"), graph_keys("Ctrl+M"),
                 options_.wheel_zooms),
      nullptr,
      add("graph_enlarge", tr("Zoom &In"), graph_keys("Ctrl++; Ctrl+="),
          [](GraphPanel& panel) { panel.view().zoom_by_steps(1); }),
      add("graph_reduce", tr("Zoom &Out"), graph_keys("Ctrl+-"),
          [](GraphPanel& panel) { panel.view().zoom_by_steps(-1); }),
      add("graph_full_size", tr("Actual Si&ze"), graph_keys("Ctrl+0"),
          [](GraphPanel& panel) { panel.view().set_zoom(1); }),
      add("graph_fit_window", tr("&Fit to Window"), graph_keys("Ctrl+9"),
          [](GraphPanel& panel) { panel.view().fit(); }),
      nullptr};
  std::ranges::find(entries_, findChild<QAction*>("graph_badges"), &Entry::action)->unavailable =
      [](const Model& model) { return why_unavailable(model, Capability::Check); };

  auto* group = new QActionGroup(this);
  for (int index = 0; index < kColorByCount; ++index) {
    const auto by = static_cast<ColorBy>(index);
    color_actions_ << group->addAction(
        add("graph_color", color_by_title(by), {},
            [by](GraphPanel& panel) { panel.annotator().set_color_by(by); }));
    entries_.back().unavailable = [by](const Model& model) { return why_no_coloring(model, by); };
    check_last_if([by](const GraphPanel& panel) { return panel.annotator().color_by() == by; });
  }

  scope_actions_ << add(
      "graph_group", tr("&Group by Name Scope"), graph_keys("Ctrl+L"),
      [](GraphPanel& panel) { panel.navigator().set_grouped(!panel.navigator().is_grouped()); });
  check_last_if([](const GraphPanel& panel) { return panel.navigator().is_grouped(); });
  scope_actions_ << add("graph_expand_all", tr("&Expand All"), graph_keys("Ctrl+}"),
                        [](GraphPanel& panel) { panel.navigator().set_all_scopes_open(true); })
                 << add("graph_collapse_all", tr("&Collapse All"), graph_keys("Ctrl+{"),
                        [](GraphPanel& panel) { panel.navigator().set_all_scopes_open(false); });
}

void GraphActions::add_go_actions() {
  const Test selected = [](const GraphPanel& panel) {
    return !panel.document().selection().empty();
  };
  go_actions_ = {
      add("graph_start_find", tr("&Find…"), graph_keys("Ctrl+F"),
          [](GraphPanel& panel) { panel.find(); }),
      add("graph_find_next", tr("Find &Next"), graph_keys("F3"),
          [](GraphPanel& panel) { panel.find_again(1); }),
      add("graph_find_previous", tr("Find &Previous"), graph_keys("Shift+F3"),
          [](GraphPanel& panel) { panel.find_again(-1); }),
      nullptr,
      add(
          "graph_go_back", tr("&Back"), graph_keys("Alt+Left"),
          [](GraphPanel& panel) { panel.navigator().go_back(); },
          [](const GraphPanel& panel) { return panel.navigator().can_go_back(); }),
      add(
          "graph_go_forward", tr("For&ward"), graph_keys("Alt+Right"),
          [](GraphPanel& panel) { panel.navigator().go_forward(); },
          [](const GraphPanel& panel) { return panel.navigator().can_go_forward(); }),
      nullptr,
      add("graph_choose_subgraph", tr("&Subgraph or Signature…"), {}, &GraphPanel::choose_subgraph,
          [](const GraphPanel& panel) { return panel.document().model().subgraphs.size() > 1; }),
      add(
          "graph_open_selected", tr("&Open Selected Subgraph or Scope"), {},
          [](GraphPanel& panel) { panel.navigator().activate(panel.view().selected().node); },
          [](const GraphPanel& panel) {
            return panel.navigator().can_activate(panel.view().selected().node);
          }),
      nullptr,
      add(
          "graph_trace_ancestors", tr("Trace &Ancestors"), graph_keys("Ctrl+["),
          [](GraphPanel& panel) { panel.annotator().trace(TraceDirection::Ancestors); }, selected),
      add(
          "graph_trace_descendants", tr("Trace &Descendants"), graph_keys("Ctrl+]"),
          [](GraphPanel& panel) { panel.annotator().trace(TraceDirection::Descendants); },
          selected),
      add(
          "graph_clear_trace", tr("&Clear Trace"), {},
          [](GraphPanel& panel) { panel.annotator().clear_trace(); },
          [](const GraphPanel& panel) { return !panel.annotator().trace_summary().isEmpty(); })};
}

void GraphActions::fill_view_menu(QMenu* menu) const {
  add_graph_actions(menu, view_actions_);
  QMenu* colorings = menu->addMenu(tr("&Colour By"));
  add_graph_actions(colorings, color_actions_);
  menu->setToolTipsVisible(true);
  colorings->setToolTipsVisible(true);
  add_graph_actions(menu->addMenu(tr("Name &Scopes")), scope_actions_);
}

void GraphActions::fill_go_menu(QMenu* menu) const { add_graph_actions(menu, go_actions_); }

void GraphActions::set_panel(GraphPanel* panel) {
  for (const QMetaObject::Connection& connection : connections_) disconnect(connection);
  connections_.clear();
  panel_ = panel;
  if (panel != nullptr) {
    panel->set_options(options_);
    connections_ = {
        connect(&panel->navigator(), &Navigator::changed, this, &GraphActions::show_state),
        connect(&panel->annotator(), &Annotator::changed, this, &GraphActions::show_state),
        connect(&panel->view(), &GraphView::selected_changed, this, &GraphActions::show_state)};
  }
  show_state();
}

void GraphActions::reset_settings() {
  options_ = {};
  apply_options();
  show_state();
}

void GraphActions::apply_options() {
  options_.save();
  if (panel_) panel_->set_options(options_);
}

void GraphActions::show_state() {
  for (const auto& [action, enabled, checked, unavailable] : entries_) {
    const QString why =
        panel_ && unavailable ? qlines(unavailable(panel_->document().model()).text()) : QString();
    if (unavailable) action->setToolTip(why.isEmpty() ? why : plain_tooltip(why));
    action->setEnabled(panel_ && why.isEmpty() && (!enabled || enabled(*panel_)));
    if (checked) action->setChecked(checked());
  }
}

}  // namespace litelens::ui
