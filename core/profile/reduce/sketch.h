#pragma once

#include <cstdint>
#include <limits>
#include <mutex>
#include <span>
#include <vector>

#include "core/profile/counts.h"
#include "core/profile/reduce/summary.h"
#include "core/profile/reduce/tally.h"

namespace litelens {

// A histogram that needs no range beforehand. Its bins are a power of two wide, with an edge at
// zero, and merge in pairs when the range grows, so the counts do not depend on the order in which
// values come. Exact zeros are counted apart. Safe to use from many threads.
class Sketch {
 public:
  // The range will span more than half of `resolution` bins, and at most all of them.
  explicit Sketch(std::size_t resolution) : resolution_(resolution) {}

  // `summary` is of these values, which are finite. Only its ends are read.
  void add(std::span<const float> values, const Summary& summary, Tally& tally);

  // Finds the ends while it counts, and so reads the values only once. Nothing, and nothing added,
  // unless they are many, finite, and not far outside the range so far.
  std::optional<Summary> try_add(std::span<const float> values, Tally& tally);

  // Shares each fine bin's count among the bins that it overlaps, and scales the sum to `total`.
  std::vector<std::uint64_t> estimate(const EqualBins& bins, std::uint64_t total) const;

 private:
  void widen(float low, float high);
  int finest_exponent() const;
  std::optional<FloatScan> tally_within(std::span<const float> values, std::int64_t first,
                                        std::size_t bins, Tally& tally,
                                        std::unique_lock<std::mutex>& lock);

  std::size_t resolution_;
  mutable std::mutex mutex_;
  float min_ = std::numeric_limits<float>::infinity();
  float max_ = -std::numeric_limits<float>::infinity();
  int exponent_ = 0;
  std::int64_t first_ = 0;  // The aligned_bin() of counts_[0].
  Counts counts_;
  std::uint64_t zeros_ = 0;  // They are also in the bin that begins at zero.
};

}  // namespace litelens
