#pragma once

#include <string>
#include <string_view>

#include "core/dataset/request.h"

// Doubts about how samples are read, for Dataset::warnings().
namespace litelens {

// A warning if a chosen mean and deviation seem meant for pixels of 0..1; or else nothing.
std::string normalization_warning(const ImageOptions& image);

// The real values that a quantized input holds.
struct InputRange {
  explicit InputRange(const InputSpec& input);

  double min = 0;
  double max = 0;

  // Two steps wider: a range that was fitted to -1..1 ends a step short of 1.
  double lowest_tolerated = 0;
  double highest_tolerated = 0;

  bool clips(double value) const { return value < lowest_tolerated || value > highest_tolerated; }
};

// A warning if over 5% of `values`, such as "the random values", are clipped; or else
// nothing.
std::string clipping_warning(const InputSpec& input, double share, std::string_view values,
                             std::string_view advice);

}  // namespace litelens
