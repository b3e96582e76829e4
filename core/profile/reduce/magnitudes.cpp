#include "core/profile/reduce/magnitudes.h"

#include <algorithm>
#include <bit>
#include <cfloat>

namespace litelens {

void Magnitudes::add(std::span<const float> values) {
  const std::scoped_lock lock(mutex_);
  pages_.resize(kBins / kPageBins);
  for (const float value : values) {
    // Adding zero turns -0 into 0.
    const std::uint32_t bin = std::bit_cast<std::uint32_t>(value + 0.F) >> 16;
    auto& page = pages_[bin / kPageBins];
    if (!page) page = std::make_unique<Page>();
    ++(*page)[bin % kPageBins];
  }
}

Magnitudes::Found Magnitudes::find(double rank, std::uint64_t zeros) const {
  const std::scoped_lock lock(mutex_);
  const auto edge = [](std::uint32_t bin) -> double {
    return std::clamp(std::bit_cast<float>(bin << 16), -FLT_MAX, FLT_MAX);
  };
  for (std::uint32_t place = 0; place < pages_.size() * kPageBins; ++place) {
    // Negative floats come first, and descend as their bits ascend.
    const bool negative = place < kBins / 2;
    const std::uint32_t bin = negative ? kBins - 1 - place : place - kBins / 2;
    const auto& page = pages_[bin / kPageBins];
    if (!page) {
      place += kPageBins - 1;
      continue;
    }
    auto count = static_cast<double>((*page)[bin % kPageBins]);
    if (bin == 0) {
      rank -= static_cast<double>(zeros);
      count -= static_cast<double>(zeros);
      if (rank <= 0) break;
    }
    if (rank <= count) {
      const double low = edge(negative ? bin + 1 : bin);
      const double high = edge(negative ? bin : bin + 1);
      return {low, high, low + (high - low) * rank / count};
    }
    rank -= count;
  }
  return {};
}

}  // namespace litelens
