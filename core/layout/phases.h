#pragma once

#include <utility>
#include <vector>

#include "core/layout/buckets.h"
#include "core/layout/layout.h"

// The phases of layout.h. Their diagrams have no frames, and sizes are as if the flow ran down.
namespace litelens::layout {

inline constexpr int kNoNet = -1;
inline constexpr double kLabelOffset = 5;  // From its wire.
inline constexpr double kTurnReach = 22;
inline constexpr double kLabelLead = 4;  // From the box before it.

// A box, a net passing through a layer, or the unseen apex of a turn.
struct Vertex {
  int layer = 0;
  int box = kNoBox;
  int net : 29 = kNoNet;  // The net that passes through, or a box's only net.
  bool labelled : 1 = false;
  bool loose_from : 1 = false;
  bool loose_to : 1 = false;

  // The room it needs on each side of its axis, and along the flow.
  float left = 0;
  float right = 0;
  float length = 0;

  bool is_box() const { return box != kNoBox; }
};

// Joins vertices of neighbouring layers. Without a net it only pulls them together.
struct Segment {
  int upper = 0;
  int lower = 0;
  int net = kNoNet;
};

// Where a net that closes a cycle reverses: between two vertices of one layer.
struct Turn {
  int from = 0;
  int to = 0;
  int net = 0;
};

struct Layers {
  std::vector<Vertex> vertices;  // The boxes come first, in their own order.
  std::vector<Segment> segments;
  std::vector<Turn> turns_below;  // Out of a source and up.
  std::vector<Turn> turns_above;  // Down again, into a box.
  Buckets above;                  // By vertex: its neighbours in the layer before.
  Buckets below;
  Buckets rows;               // By layer: its vertices from left to right.
  std::vector<int> position;  // By vertex: its place in its row.
};

// All that routing needs of a diagram, in a quarter of its memory.
class Sizes {
 public:
  explicit Sizes(const Diagram& diagram) : direction(diagram.direction) {
    boxes_.reserve(diagram.boxes.size());
    for (const Box& box : diagram.boxes) boxes_.emplace_back(box.size.width, box.size.height);
    labels_.reserve(diagram.nets.size());
    for (const Net& net : diagram.nets) labels_.emplace_back(net.label.width, net.label.height);
  }

  std::size_t box_count() const { return boxes_.size(); }
  std::size_t net_count() const { return labels_.size(); }
  Size box(int index) const { return {boxes_[index].first, boxes_[index].second}; }
  Size label(int net) const { return {labels_[net].first, labels_[net].second}; }

  Direction direction;

 private:
  std::vector<std::pair<float, float>> boxes_;
  std::vector<std::pair<float, float>> labels_;
};

// A target's rank is greater than its source's, unless it closes a cycle.
std::vector<int> rank_boxes(const Diagram& diagram);

// Takes the diagram, to free it before the layers are indexed.
Layers build_layers(Diagram diagram);

void order_rows(Layers& layers, const Progress& progress);

// By vertex: its column, numbered from 0. Columns never cross.
std::vector<int> align_columns(const Layers& layers);

// By vertex: its axis, a whole number.
std::vector<double> space_columns(const Layers& layers, const std::vector<int>& columns,
                                  const Progress& progress);

// Takes the layers, to free each part once it is used.
Layout route_wires(const Sizes& sizes, Layers layers, const std::vector<double>& axes);

}  // namespace litelens::layout
