#pragma once

#include <optional>

#include "core/dataset/input_spec.h"

namespace litelens {

// An array as `count` samples of one shape, one after another.
struct ArrayFit {
  Shape shape;
  std::size_t count = 1;
};

// Axes of size 1 may be left out, and a sample may be flat, but no other axis is ever reordered.
// Where the input's batch is unknown, `prefer_stack` takes the first axis for the samples.
std::optional<ArrayFit> fit_array(const Shape& array, const InputSpec& input, bool prefer_stack);

}  // namespace litelens
