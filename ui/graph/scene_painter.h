#pragma once

#include <QString>
#include <unordered_map>

#include "ui/graph/marks.h"
#include "ui/graph/node_text.h"

class QPainter;

namespace litelens::ui {

struct PaintContext;

inline constexpr double kLeastZoomForText = 0.36;

struct PaintRequest {
  layout::Rect window;  // Its top left corner is the painter's origin.
  double zoom = 1;
  Highlight selected;
  Highlight hovered;

  // For a file: full detail, however much is in the window.
  bool for_export = false;

  // For a vector file made of tiles: leaves out what began in an earlier tile, and clips nothing.
  bool each_item_once = false;
};

// The one painter of the screen, PNG and SVG. It leaves out text, then curves and corners, as the
// zoom falls. It paints no background.
class ScenePainter {
 public:
  ScenePainter(ScenePtr scene, GraphStyle style);

  const GraphStyle& style() const { return style_; }

  void paint(QPainter& painter, const Marks& marks, const PaintRequest& request);

 private:
  void paint_shapes(const PaintContext& c, const std::vector<int>& nodes);
  const NodeText& text_of(int node);

  ScenePtr scene_;
  GraphStyle style_;
  std::unordered_map<int, NodeText> texts_;  // Of the nodes that were painted last.
};

// A badge's size on the screen never falls below that of a dot.
double badge_radius(double zoom);

}  // namespace litelens::ui
