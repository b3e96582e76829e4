#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace litelens {

// Two histograms on the same bins, filled in one pass. The bins are a power of two wide and aligned
// to zero, so they merge exactly as the range grows. NaN and infinity are left out.
class TwinHistogram {
 public:
  static constexpr std::int64_t kMostBins = 128;

  TwinHistogram() = default;

  // The bins are 2^exponent wide, and the first begins at `first` times that.
  TwinHistogram(int exponent, std::int64_t first, std::array<std::vector<std::uint64_t>, 2> counts)
      : exponent_(exponent), first_(first), counts_(std::move(counts)) {}

  void add(std::span<const float> reference, std::span<const float> candidate);
  void add(const TwinHistogram& other);

  bool empty() const { return counts_[0].empty(); }
  int exponent() const { return exponent_; }
  std::int64_t first() const { return first_; }
  double min() const;
  double max() const;
  const std::vector<std::uint64_t>& reference() const { return counts_[0]; }
  const std::vector<std::uint64_t>& candidate() const { return counts_[1]; }

 private:
  // The number of one of its bins, if they were 2^exponent wide.
  std::int64_t coarse_bin(std::size_t bin, int exponent) const;

  int exponent_ = 0;
  std::int64_t first_ = 0;
  std::array<std::vector<std::uint64_t>, 2> counts_;
};

}  // namespace litelens
