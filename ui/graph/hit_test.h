#pragma once

#include "ui/graph/marks.h"
#include "ui/graph/scene.h"

namespace litelens::ui {

// What lies under the pointer.
struct Hit {
  int node = kNone;
  int tensor = kNone;    // A wire, a label, a row, an input or an output.
  int subgraph = kNone;  // A row that opens one.
  int far_node = kNone;  // The other end of a stub.
  int frame = kNone;     // The innermost open scope round the point.
  bool chevron = false;  // Of a scope.

  bool empty() const { return node == kNone && tensor == kNone; }
};

Hit hit_test(const Scene& scene, const Marks& marks, layout::Point point, double zoom);

}  // namespace litelens::ui
