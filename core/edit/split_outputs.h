#pragma once

#include <map>

#include "core/formats/writer/draft.h"

namespace litelens {

// The positions of the outputs that split_outputs() would split. Where several are concatenated,
// those whose parts look unlike are chosen, if any do.
std::vector<std::size_t> outputs_to_split(const Subgraph& graph);

// Whether that would undo this CONCATENATION, and keep a part from a scale that is too coarse for
// it.
bool splitting_mends(const Subgraph& graph, int op);

// Puts each part in its output's place, in that output's type. Returns, for each new tensor among
// them, the one whose values it holds, perhaps in another shape.
std::map<int, int> split_outputs(GraphDraft& draft);

}  // namespace litelens
