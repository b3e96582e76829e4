#pragma once

#include <optional>

#include "core/dataset/pixels.h"

namespace litelens {

// An array as `count` samples of one shape, one after another.
struct ArrayFit {
  Shape shape;
  std::size_t count = 1;
  std::optional<ImageAxes> turned;  // The input's, if the array has its channels at the other end.
};

// Axes of size 1 may be left out, and a sample may be flat. No axis is reordered but an image's
// channels. Where the model leaves the batch open, the first axis counts samples, unless the source
// gives a shape of its own.
std::optional<ArrayFit> fit_array(const Shape& array, const InputSpec& input,
                                  const InputSource& source);

}  // namespace litelens
