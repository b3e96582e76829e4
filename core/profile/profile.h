#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/profile/counts.h"

// A profile as plain data. This header needs no library.
namespace litelens {

inline constexpr int kDefaultBins = 256;
inline constexpr std::array<double, 9> kPercentiles = {0.01, 0.1, 1, 25, 50, 75, 99, 99.9, 99.99};

// How a quantized activation uses its integers.
struct StepUse {
  std::uint64_t at_lowest = 0;  // Values at the type's lowest integer: clipped, or just there.
  std::uint64_t at_highest = 0;
  std::uint64_t used = 0;       // Distinct integers seen.
  std::uint64_t available = 0;  // 256 for int8.
};

struct TensorStatistics {
  double mean = 0;
  double deviation = 0;
  std::array<double, kPercentiles.size()> percentiles{};
  std::uint64_t zeros = 0;
  std::uint64_t nans = 0;
  std::uint64_t infinities = 0;
  std::size_t min_sample = 0;  // The first sample that gave the minimum.
  std::size_t max_sample = 0;
  std::uint32_t min_samples = 0;  // How many gave it.
  std::uint32_t max_samples = 0;
  std::optional<StepUse> steps;
};

// One activation over the dataset, in real values. NaN and infinity are left out.
struct TensorProfile {
  int tensor = 0;
  double min = 0;
  double max = 0;
  std::uint64_t total = 0;

  // Equal parts of [min, max]; max falls in the last. If min equals max, all are in the first.
  Counts counts;

  std::optional<TensorStatistics> statistics;  // An imported profile has none.
};

struct Profile {
  int subgraph = 0;
  std::size_t samples = 0;  // 0 for an imported profile.

  // Ascending by tensor index. A tensor that never held a finite value is not among them.
  std::vector<TensorProfile> tensors;

  // Those others, which have only statistics.
  std::vector<TensorProfile> without_values;

  // Seconds of the fastest run, by operator index. Empty for an imported profile.
  std::vector<double> operator_seconds;

  std::vector<std::string> warnings;

  // Those of the warnings that say where an imported profile does not fit the graph.
  std::vector<std::string> misfits;

  // Null if the tensor has no row.
  const TensorProfile* find(int tensor) const {
    const auto row = std::ranges::lower_bound(tensors, tensor, {}, &TensorProfile::tensor);
    return row != tensors.end() && row->tensor == tensor ? &*row : nullptr;
  }
};

using ProfilePtr = std::shared_ptr<const Profile>;

// The value below which `percent` of the counts lie, to within a bin.
inline double histogram_percentile(const std::vector<std::uint64_t>& counts, double min, double max,
                                   double percent) {
  double wanted = 0;
  for (const auto count : counts) wanted += static_cast<double>(count);
  wanted *= percent / 100;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const auto count = static_cast<double>(counts[bin]);
    if (count > 0 && count >= wanted) {
      const double position = static_cast<double>(bin) + wanted / count;
      return min + (max - min) * position / static_cast<double>(counts.size());
    }
    wanted -= count;
  }
  return max;
}

}  // namespace litelens
