#pragma once

#include <QPointF>
#include <QVariantMap>
#include <string>

#include "ui/graph/graph_view.h"

namespace litelens::ui {

// A camera position, told by a node and where it is on the screen. So it outlasts a new layout.
struct Viewpoint {
  // The scope if it has a node, else the operator, else the tensor. With none: the view's home.
  std::string scope;
  int op = kNone;
  int tensor = kNone;

  QPointF offset;  // Of the node's handle, from the middle of the view's top edge.
  double zoom = 1;

  bool is_home() const { return op == kNone && tensor == kNone; }
};

Viewpoint viewpoint_on(const GraphView& view, int node);

// On the selection if that is in sight, otherwise on the node nearest to the middle.
Viewpoint current_viewpoint(const GraphView& view);

// kNone for the view's home.
int viewpoint_node(const Scene& scene, const Viewpoint& viewpoint);

void show_viewpoint(GraphView& view, const Viewpoint& viewpoint);

// By name as well as by index, for a model that was converted again.
QVariantMap save_viewpoint(const Viewpoint& viewpoint, const Subgraph& graph);
Viewpoint load_viewpoint(const QVariantMap& saved, const Subgraph& graph);

}  // namespace litelens::ui
