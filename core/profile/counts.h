#pragma once

#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <variant>
#include <vector>

namespace litelens {

// A histogram's counts, in integers no wider than their sum needs. A graph with tens of thousands
// of tensors has small ones, and their counts are most of a profile's memory.
class Counts {
 public:
  Counts() = default;
  explicit Counts(std::size_t bins) : bins_(std::vector<std::uint16_t>(bins)) {}
  explicit Counts(std::span<const std::uint64_t> counts) : Counts(counts.size()) {
    add(std::reduce(counts.begin(), counts.end()),
        [&](auto& bins) { bins.assign(counts.begin(), counts.end()); });
  }

  std::size_t size() const {
    return std::visit([](const auto& bins) { return bins.size(); }, bins_);
  }
  bool empty() const { return size() == 0; }
  std::uint64_t total() const { return total_; }

  std::vector<std::uint64_t> values() const { return widened<std::uint64_t>(); }

  // `raise` gets the vector of counts, and adds `values` to them in all.
  template <typename Raise>
  void add(std::uint64_t values, const Raise& raise) {
    total_ += values;
    if (total_ > std::numeric_limits<std::uint32_t>::max()) {
      widen<std::uint64_t>();
    } else if (total_ > std::numeric_limits<std::uint16_t>::max()) {
      widen<std::uint32_t>();
    }
    std::visit(raise, bins_);
  }

 private:
  template <typename Wide>
  std::vector<Wide> widened() const {
    return std::visit([](const auto& bins) { return std::vector<Wide>(bins.begin(), bins.end()); },
                      bins_);
  }

  template <typename Wide>
  void widen() {
    if (!std::holds_alternative<std::vector<Wide>>(bins_)) bins_ = widened<Wide>();
  }

  std::variant<std::vector<std::uint16_t>, std::vector<std::uint32_t>, std::vector<std::uint64_t>>
      bins_;
  std::uint64_t total_ = 0;
};

}  // namespace litelens
