#pragma once

#include <memory>
#include <optional>

#include "core/analysis/inspect/port_shapes.h"
#include "core/analysis/navigation/visible_graph.h"
#include "core/layout/rect_index.h"
#include "ui/graph/graph_options.h"
#include "ui/graph/graph_style.h"

namespace litelens::ui {

using NodeKind = VisibleGraph::Node::Kind;

struct SceneRequest {
  ModelPtr model;
  int subgraph = 0;
  DrawingOptions options;
  std::optional<OpenScopes> open_scopes;  // Without them, nodes are not grouped.
  TextRuler title_ruler;
  TextRuler row_ruler;
};

// One subgraph, laid out. Immutable and free of colours and text, which are made for what is on
// the screen. Nodes are numbered as the layout's boxes, links as its nets.
struct Scene {
  Scene(SceneRequest request, const Progress& progress);

  // The indexes refer to its layout.
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  const Subgraph& graph() const { return request.model->subgraphs[request.subgraph]; }
  const Tensor& tensor(int index) const { return worked_out.tensor(graph(), index); }
  const VisibleGraph::Node& node(int index) const { return visible.nodes[index]; }
  int node_count() const { return static_cast<int>(visible.nodes.size()); }
  bool horizontal() const { return request.options.horizontal; }

  // Where it starts: its input's or producer's node, or for a constant its first user's. kNone for
  // a tensor that nothing uses.
  int node_of_tensor(int tensor) const;

  // The input that a reader starts from; kNone if there are no nodes.
  int first_node() const { return first_node_; }

  // The point of a node that stays in place when the layout changes round it.
  layout::Point handle(int node) const;

  SceneRequest request;
  WorkedOutOutputs worked_out;
  ScopeTree scopes;
  VisibleGraph visible;
  layout::Layout layout;
  layout::RectIndex boxes;
  layout::RectIndex wires;
  layout::RectIndex labels;

 private:
  int find_first_node() const;

  int first_node_ = kNone;
};

using ScenePtr = std::shared_ptr<const Scene>;

}  // namespace litelens::ui
