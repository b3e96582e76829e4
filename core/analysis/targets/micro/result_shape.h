#pragma once

#include <optional>

#include "core/analysis/targets/operands.h"

namespace litelens::micro {

// The shape that follows from an operator's inputs and options, as TFLite Micro reads them. Nothing
// where only the run tells, or where its number of values is all that the kernel cares about.
std::optional<Shape> result_shape(const Operands& node);

// Most kernels keep the shape that the file stores. These put their own in its place.
bool replaces_stored_shape(const Operator& op);

// The values of a short constant, cut to 32 bits; none for any other tensor.
std::vector<std::int64_t> constant_integers(const Operands& node, int position);

}  // namespace litelens::micro
