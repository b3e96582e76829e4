#pragma once

#include <string_view>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

// An operator or a tensor.
struct SearchMatch {
  int subgraph = 0;
  int op = kNone;
  int tensor = kNone;
  bool operator==(const SearchMatch&) const = default;
};

// Everything in the model that fits each word of `query`, in any case. A word is part of a name, a
// signature name or an operator ("conv_2d", "Conv2D"), an index ("12"; "#12" for nothing else), a
// type ("int8"), or a run of dimensions ("112x112", "[1, 112]", "?x28"). An operator has the name,
// type and shape of its first output.
//
// Those of `first_subgraph` come first; within a subgraph exact matches, then operators.
std::vector<SearchMatch> search_model(const Model& model, std::string_view query,
                                      int first_subgraph = 0, const Progress& progress = {});

}  // namespace litelens
