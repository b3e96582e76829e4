#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/progress.h"

namespace litelens::micro {

// A block of memory that is needed from one step to another, both included.
struct Demand {
  std::uint64_t bytes = 0;
  int first = 0;
  int last = 0;
  std::optional<std::uint64_t> fixed_offset;
};

// The offsets that TFLite Micro's greedy planner gives: fixed blocks first, then the largest, the
// later among equals, each at the lowest offset that is free for all its life.
std::vector<std::uint64_t> plan_offsets(std::span<const Demand> demands, const Progress& progress);

}  // namespace litelens::micro
