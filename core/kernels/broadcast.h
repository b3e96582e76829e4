#pragma once

#include <functional>

#include "core/model/shape.h"

namespace litelens {

// NumPy's rule. Fails if the shapes do not fit.
Shape broadcast_shape(const Shape& a, const Shape& b);

// A stretch of output in which each operand either advances by one or stays put.
struct BroadcastRun {
  std::int64_t a = 0;  // Offsets, in elements.
  std::int64_t b = 0;
  std::int64_t out = 0;
  std::int64_t count = 0;
  std::int64_t a_step = 0;  // 0 or 1.
  std::int64_t b_step = 0;
};

// Covers the broadcast output in order, in runs that are as long as possible.
void for_each_broadcast_run(const Shape& a, const Shape& b,
                            const std::function<void(const BroadcastRun&)>& visit);

}  // namespace litelens
