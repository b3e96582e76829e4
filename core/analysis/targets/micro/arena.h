#pragma once

#include <cstdint>
#include <vector>

#include "core/analysis/health/finding.h"

// The one block of RAM that TFLite Micro works in. Activations and scratch share its head by
// turns, and its tail holds what lasts.
namespace litelens::micro {

// The step of what the main subgraph never reaches, and from which unwritten tensors live.
inline constexpr int kBeforeStart = -1;

struct ArenaBuffer {
  Place place;  // A tensor, or the operator whose scratch it is.
  std::uint64_t bytes = 0;
  std::uint64_t offset = 0;
  int first = kBeforeStart;  // Steps, both included.
  int last = kBeforeStart;
  bool is_offline = false;  // The file gives its offset.

  bool is_scratch() const { return place.tensor == kNone; }
  bool lives_at(int step) const { return first <= step && step <= last; }
};

struct Arena {
  std::uint64_t head = 0;
  std::uint64_t tail = 0;
  std::uint64_t bytes = 0;  // The size to declare. Loading can need more than head and tail.
  int resource_variables = 0;

  std::vector<ArenaBuffer> buffers;  // Of the head.
  std::vector<Place> steps;          // An operator, or none on entering a called subgraph.

  // Where the most bytes are in use at once; the first such operator.
  int peak_step = 0;
  std::uint64_t peak_bytes = 0;
};

}  // namespace litelens::micro
