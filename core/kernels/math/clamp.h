#pragma once

#include <limits>

namespace litelens {

// The bounds of a layer's results. NaN passes them.
struct Clamp {
  float min = -std::numeric_limits<float>::infinity();
  float max = std::numeric_limits<float>::infinity();
};

}  // namespace litelens
