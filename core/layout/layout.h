#pragma once

#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/layout/geometry.h"

// A layered drawing of boxes joined by nets. A net is one source with all its targets, drawn as one
// tree, so a tensor that feeds a thousand blocks costs one line.
//
// Inside, the flow always runs down. Boxes stand in layers. A layer's band holds boxes, labels and
// vertical lines only, and wires bend only in the gaps between bands: that is why no wire can meet
// a box or a label. The phases, each about linear and none recursive:
//
//   ranking    a rank for each box; cycles are broken
//   layers     a vertex for each box, and for each net in each layer that it passes
//   ordering   the order within layers, for few crossings
//   alignment  which vertices stand in one straight column
//   spacing    where the columns stand
//   routing    bands, ports, wires and labels
namespace litelens::layout {

inline constexpr int kNoBox = -1;
inline constexpr double kArrowLength = 6;

enum class Direction { Down, Right };

struct Box {
  Size size;  // For a box with others inside, the size of its title.

  // The box that frames this one, which comes earlier in the list.
  int parent = kNoBox;
};

// Its boxes all have the same parent, and no target is named twice.
struct Net {
  int source = 0;
  std::span<const int> targets;  // The caller keeps them.
  Size label;                    // Empty for none.
  bool runs_back = false;        // A cycle that holds it is broken here.
};

struct Diagram {
  std::vector<Box> boxes;
  std::vector<Net> nets;
  Direction direction = Direction::Down;

  // How many layers all nets together may pass, for each box. Nets past it, the longest first, are
  // cut into stubs, which keeps time and memory linear.
  int passes_per_box = 8;
  int passes_for_free = 50'000;
};

// One piece of a net. A graph has more of these than of anything else, so it is kept small.
struct Wire {
  enum class Course : unsigned char { Straight, Bend, TurnBelow, TurnAbove };

  Point from;
  Point to;
  int net = 0;

  // The box that it enters, through an arrow of kArrowLength that starts where the curve ends.
  int target : 27 = kNoBox;

  Course course : 2 = Course::Straight;
  bool sideways : 1 = false;

  // A stub's loose end, where the net is cut.
  bool loose_from : 1 = false;
  bool loose_to : 1 = false;

  Curve curve() const;
};

struct Label {
  Rect rect;
  int net = 0;
};

struct Layout {
  Size size;                // Everything lies between the origin and this.
  std::vector<Rect> boxes;  // As in the diagram.
  std::vector<Wire> wires;
  std::vector<Label> labels;
};

// The same diagram always gives the same layout.
Layout arrange(Diagram diagram, const Progress& progress = {});

}  // namespace litelens::layout
