#pragma once

#include <map>
#include <optional>

#include "ui/graph/scene_source.h"
#include "ui/graph/viewpoint.h"
#include "ui/graph/walking.h"

namespace litelens::ui {

// Where the user is in the graph: joins the view to the document's selection, and keeps the
// history and the open scopes.
class Navigator : public QObject {
  Q_OBJECT
 public:
  Navigator(Document& document, GraphView& view, SceneSource& source);

  void set_drawing(const DrawingOptions& options);

  bool can_go_back() const { return !back_.empty(); }
  bool can_go_forward() const { return !forward_.empty(); }
  void go_back() { travel(back_, forward_); }
  void go_forward() { travel(forward_, back_); }

  // Selects and shows a place. A `continued` jump replaces the last one in the history.
  void jump(int subgraph, Selection selection, bool continued = false);

  void select(const Hit& hit);

  // Opens or closes a scope, or opens the subgraph that an operator calls.
  bool can_activate(int node) const;
  void activate(int node);

  bool is_grouped() const { return source_.grouped; }
  void set_grouped(bool grouped);
  void set_all_scopes_open(bool open);

  QVariantMap save() const;
  void restore(const QVariantMap& saved);

 signals:
  void changed();

 private:
  struct Stop {
    int subgraph = 0;
    Selection selection;
    Viewpoint viewpoint;
  };

  Stop here() const;
  void remember();
  void travel(std::vector<Stop>& from, std::vector<Stop>& to);
  void relayout(const Viewpoint& viewpoint);
  void on_subgraph_changed();
  void on_selection_changed();
  void on_scene_changed();
  void on_click(const Hit& hit);
  void walk(Qt::Key key);
  void select_node(int node);
  void highlight_selection();
  void reveal(int node);
  void reveal_selection();
  bool open_scopes_round_selection();

  Document& document_;
  GraphView& view_;
  SceneSource& source_;
  Walker walker_;
  std::vector<Stop> back_;
  std::vector<Stop> forward_;
  std::map<int, Viewpoint> last_viewpoints_;  // By subgraph.
  Stop known_;                                // The document as we last saw it, and what to show.
  std::optional<Viewpoint> chosen_scope_;     // The document cannot select one.
  bool pending_reveal_ = false;
  bool pending_fill_ = false;  // The new layout may leave the camera over nothing.
  bool selecting_ = false;     // The selection comes from us, and needs no revealing.
  bool recording_ = true;
};

}  // namespace litelens::ui
