#pragma once

#include <map>

#include "core/base/progress.h"
#include "core/formats/writer/draft.h"

namespace litelens {

// Gives inputs these shapes, by tensor. Then it runs the graph to learn all others, and turns the
// arithmetic on shapes into constants. Shapes that depend on values stay open. Returns how many
// operators have gone.
int fix_shapes(Draft& draft, int subgraph, const std::map<int, Shape>& input_shapes,
               const Progress& progress);

}  // namespace litelens
