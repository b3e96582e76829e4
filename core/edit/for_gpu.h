#pragma once

#include <map>
#include <set>
#include <string_view>

#include "core/base/progress.h"
#include "core/formats/writer/draft.h"

namespace litelens {

// The source's operators, by what was done to them: "became RESHAPE".
using GpuMends = std::map<std::string_view, std::set<int>>;

// Rewrites operators that the classic GPU delegate refuses or gets wrong into equals that it takes.
// An operator stays as it is unless the verdict accepts all that replaces it.
GpuMends rewrite_for_gpu(Draft& draft, int subgraph, const Progress& progress);

}  // namespace litelens
