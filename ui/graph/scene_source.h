#pragma once

#include <map>

#include "ui/document/document.h"
#include "ui/graph/graph_view.h"

namespace litelens::ui {

// Keeps a view supplied with the scene of the document's subgraph, laid out on a worker thread.
class SceneSource : public QObject {
  Q_OBJECT
 public:
  SceneSource(Document& document, GraphView& view, const DrawingOptions& options);

  // Whether the view shows what was last asked for.
  bool is_done() const { return done_; }

  // And whether that is the document's subgraph, which changes before anyone can ask for it.
  bool is_current() const {
    return done_ && view_.scene()->request.subgraph == document_.subgraph();
  }

  // These take effect at the next request().
  DrawingOptions options;
  bool grouped = false;
  OpenScopes& open_scopes() { return open_scopes_[document_.subgraph()]; }

  void request();

 signals:
  void started();
  void failed(const QString& message);

 private:
  SceneRequest scene_request();

  Document& document_;
  GraphView& view_;
  TextRuler title_ruler_;
  TextRuler row_ruler_;
  std::map<int, OpenScopes> open_scopes_;  // By subgraph.
  Job job_;
  bool done_ = false;
};

}  // namespace litelens::ui
