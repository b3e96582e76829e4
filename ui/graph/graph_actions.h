#pragma once

#include <QList>
#include <QObject>
#include <QPointer>
#include <functional>
#include <vector>

#include "core/model/capabilities.h"
#include "ui/graph/graph_options.h"

class QAction;
class QKeySequence;
class QMenu;

namespace litelens::ui {

class GraphPanel;

// The graph's menu entries and shortcuts: one set a window, acting on the current tab's panel.
class GraphActions : public QObject {
  Q_OBJECT
 public:
  explicit GraphActions(QWidget* window);

  // Null while no model is open.
  void set_panel(GraphPanel* panel);

  QAction* export_action() const { return export_; }
  void fill_view_menu(QMenu* menu) const;
  void fill_go_menu(QMenu* menu) const;

  void reset_settings();

 private:
  using Act = std::function<void(GraphPanel&)>;
  using Test = std::function<bool(const GraphPanel&)>;

  struct Entry {
    QAction* action;
    Test enabled;
    std::function<bool()> checked;
    std::function<Unavailable(const Model&)> unavailable;
  };

  QAction* add(const char* name, const QString& text, const QList<QKeySequence>& keys, Act act,
               Test enabled = {});
  QAction* add_option(const char* name, const QString& text, const QList<QKeySequence>& keys,
                      bool& option);
  void check_last_if(Test test);
  void add_view_actions();
  void add_go_actions();
  void apply_options();
  void show_state();

  QWidget* window_;
  QPointer<GraphPanel> panel_;
  GraphOptions options_;
  std::vector<Entry> entries_;
  QList<QMetaObject::Connection> connections_;
  QAction* export_;

  // A null entry is a separator.
  QList<QAction*> view_actions_;
  QList<QAction*> color_actions_;
  QList<QAction*> scope_actions_;
  QList<QAction*> go_actions_;
};

}  // namespace litelens::ui
