#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace litelens::layout {

// Lists of numbers by key, in two flat arrays. Each list keeps the order in which it was filled.
class Buckets {
 public:
  Buckets() = default;

  // `fill(add)` calls add(key, number) for each entry. It is run twice: to count, then to store.
  template <typename Fill>
  Buckets(std::size_t keys, const Fill& fill) : starts_(keys + 2) {
    fill([&](int key, int) { ++starts_[key + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    numbers_.resize(starts_.back());
    fill([&](int key, int number) { numbers_[starts_[key + 1]++] = number; });
  }

  int size() const { return starts_.empty() ? 0 : static_cast<int>(starts_.size()) - 2; }

  std::span<const int> operator[](int key) const {
    return {numbers_.data() + starts_[key], numbers_.data() + starts_[key + 1]};
  }
  std::span<int> operator[](int key) { return range(key, key); }

  // The lists from `first` to `last`, joined.
  std::span<int> range(int first, int last) {
    return {numbers_.data() + starts_[first], numbers_.data() + starts_[last + 1]};
  }

 private:
  std::vector<int> starts_;
  std::vector<int> numbers_;
};

}  // namespace litelens::layout
