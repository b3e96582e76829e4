#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace litelens {

// A histogram of floats by their first 16 bits. A bin is at most 1/128 of its values wide, however
// far other values lie. Safe to use from many threads.
class Magnitudes {
 public:
  // The bin that holds a rank, and the rank's place within it.
  struct Found {
    double low = 0;
    double high = 0;
    double value = 0;
  };

  // Finite values.
  void add(std::span<const float> values);

  // `rank` is above 0 and at most the number of values. `zeros` of them are exactly zero.
  Found find(double rank, std::uint64_t zeros) const;

 private:
  static constexpr std::uint32_t kPageBins = 128;
  static constexpr std::uint32_t kBins = 1 << 16;
  using Page = std::array<std::uint64_t, kPageBins>;

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Page>> pages_;  // By sign and exponent; null until a value comes.
};

}  // namespace litelens
