#pragma once

#include <limits>

#include "core/model/affine.h"
#include "core/model/model.h"

// Which inputs make a difference to an operator whose result is held in integers of `type`.
namespace litelens {

inline constexpr ValueRange kAllValues{-std::numeric_limits<double>::infinity(),
                                       std::numeric_limits<double>::infinity()};

// Lower and higher inputs give the same as its ends.
ValueRange unsaturated_inputs(const Operator& op, Type type);

// This far below a row's peak, all classes together get less than half a step.
double softmax_depth(const Operator& softmax, std::size_t classes, Type type);

}  // namespace litelens
