#pragma once

#include <map>
#include <string>

#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

struct EditCheck {
  std::size_t samples = 0;
  double largest_difference = 0;  // Infinite for another shape, or for NaN on one side only.
  bool agrees = true;             // Within float rounding, or one step of a quantized output.
  std::string obstacle;           // Why the model before the edit cannot be run, if it cannot.
};

// Runs `before` on random samples, feeds `after` with the values that its inputs had there, and
// compares its outputs likewise. The lists name a tensor of `before` for each of those ends.
EditCheck verify_edit(const ModelPtr& before, const ModelPtr& after, int subgraph,
                      const std::vector<int>& inputs, const std::vector<int>& outputs,
                      const Progress& progress);

}  // namespace litelens
