#include <algorithm>
#include <limits>
#include <random>

#include "core/layout/phases.h"

namespace litelens::layout {
namespace {

// Vertices that all attempts together may cover. Small graphs get many attempts, large ones two.
constexpr std::int64_t kOrderingWork = 100'000;
constexpr int kMostAttempts = 64;
constexpr int kMostRounds = 6;

// Past this, one attempt of one round, or ordering would take a third of the layout's time.
constexpr std::int64_t kMostVerticesInEarnest = 1'000'000;

// Orders the rows from `first` to `last`. A row with one vertex parts the graph into sections that
// cannot affect one another, so each keeps its own best attempt.
class SectionOrder {
 public:
  SectionOrder(Layers& layers, const Progress& progress)
      : layers_(layers), progress_(progress), visit_(layers.vertices.size()) {}

  void run(int first, int last, int attempts, int rounds) {
    first_ = first;
    last_ = last;
    const std::span<int> all = layers_.rows.range(first, last);
    original_.assign(all.begin(), all.end());
    fewest_ = std::numeric_limits<std::int64_t>::max();
    for (int attempt = 0; attempt < attempts && fewest_ > 0; ++attempt) {
      const bool down = attempt % 2 == 0;
      seed(down, attempt >= 2);
      std::int64_t before = keep_if_best();
      for (int round = 0; round < rounds && fewest_ > 0; ++round) {
        progress_.check();
        std::int64_t now = before;
        for (const bool direction : {!down, down}) {
          if (fewest_ == 0) break;
          sweep(direction);
          swap_neighbours();
          now = std::min(now, keep_if_best());
        }
        if (now >= before && round > 0) break;
        before = now;
      }
    }
    std::ranges::copy(best_, all.begin());
    for (int layer = first; layer <= last; ++layer) number(layer);
  }

 private:
  void number(int layer) {
    int place = 0;
    for (const int vertex : layers_.rows[layer]) layers_.position[vertex] = place++;
  }

  // Depth first, which leaves trees and nested branches without crossings.
  void seed(bool down, bool shuffled) {
    ++visits_;
    filled_.assign(last_ - first_ + 1, 0);
    const Buckets& onward = down ? layers_.below : layers_.above;
    const auto push = [&](std::span<const int> vertices) {
      const std::size_t start = stack_.size();
      stack_.insert(stack_.end(), vertices.rbegin(), vertices.rend());
      // Not std::shuffle, whose result differs between standard libraries.
      for (std::size_t i = 1; shuffled && i < vertices.size(); ++i) {
        std::swap(stack_[start + i], stack_[start + random_() % (i + 1)]);
      }
    };
    const auto visit_from = [&](int root) {
      for (stack_.assign(1, root); !stack_.empty();) {
        const int vertex = stack_.back();
        stack_.pop_back();
        const int layer = layers_.vertices[vertex].layer;
        if (layer < first_ || layer > last_ || visit_[vertex] == visits_) continue;
        visit_[vertex] = visits_;
        layers_.position[vertex] = filled_[layer - first_];
        layers_.rows[layer][filled_[layer - first_]++] = vertex;
        push(onward[vertex]);
      }
    };
    roots_ = original_;
    if (!down) std::ranges::reverse(roots_);
    if (shuffled) {
      const Buckets& backward = down ? layers_.above : layers_.below;
      std::erase_if(roots_, [&](int vertex) {
        return !backward[vertex].empty() &&
               layers_.vertices[vertex].layer != (down ? first_ : last_);
      });
      stack_.clear();
      push(roots_);
      roots_ = stack_;
    }
    for (const int root : roots_) visit_from(root);
  }

  // Sorts each row by the mean position of its neighbours in the row before. A vertex without any
  // stays beside the one on its left.
  void sweep(bool down) {
    const Buckets& fixed = down ? layers_.above : layers_.below;
    for (int step = 1; step <= last_ - first_; ++step) {
      const int layer = down ? first_ + step : last_ - step;
      const std::span<int> row = layers_.rows[layer];
      keys_.clear();
      double key = -1;
      for (const int vertex : row) {
        if (!fixed[vertex].empty()) {
          key = 0;
          for (const int other : fixed[vertex]) key += layers_.position[other];
          key /= static_cast<double>(fixed[vertex].size());
        }
        keys_.push_back({key, layers_.position[vertex], vertex});
      }
      if (std::ranges::is_sorted(keys_)) continue;
      std::ranges::sort(keys_);
      for (std::size_t i = 0; i < row.size(); ++i) row[i] = keys_[i].vertex;
      number(layer);
    }
  }

  // How many crossings fewer there would be with `right` on the left.
  int gain_of_swap(int left, int right) const {
    constexpr std::size_t kMostPairs = 256;
    int gain = 0;
    for (const Buckets* side : {&layers_.above, &layers_.below}) {
      if ((*side)[left].size() * (*side)[right].size() > kMostPairs) return 0;
      for (const int a : (*side)[left]) {
        for (const int b : (*side)[right]) {
          gain += std::clamp(layers_.position[a] - layers_.position[b], -1, 1);
        }
      }
    }
    return gain;
  }

  void swap_neighbours() {
    constexpr std::size_t kFarthest = 16;
    for (int layer = first_; layer <= last_; ++layer) {
      const std::span<int> row = layers_.rows[layer];
      for (std::size_t start = 1; start < row.size(); ++start) {
        for (std::size_t i = start;
             i > 0 && start - i < kFarthest && gain_of_swap(row[i - 1], row[i]) > 0; --i) {
          std::swap(layers_.position[row[i - 1]], layers_.position[row[i]]);
          std::swap(row[i - 1], row[i]);
        }
      }
    }
  }

  // Counts inversions with a Fenwick tree over the lower row, mirrored.
  std::int64_t crossings_below(int layer) {
    const int width = static_cast<int>(layers_.rows[layer + 1].size());
    tree_.assign(width + 1, 0);
    std::int64_t count = 0;
    for (const int vertex : layers_.rows[layer]) {
      for (const int lower : layers_.below[vertex]) {
        for (int i = width - layers_.position[lower] - 1; i > 0; i -= i & -i) count += tree_[i];
      }
      for (const int lower : layers_.below[vertex]) {
        for (int i = width - layers_.position[lower]; i <= width; i += i & -i) ++tree_[i];
      }
    }
    return count;
  }

  std::int64_t keep_if_best() {
    std::int64_t count = 0;
    for (int layer = first_; layer < last_; ++layer) count += crossings_below(layer);
    if (count < fewest_) {
      fewest_ = count;
      const std::span<int> all = layers_.rows.range(first_, last_);
      best_.assign(all.begin(), all.end());
    }
    return count;
  }

  struct Key {
    double mean;
    int position;
    int vertex;
    auto operator<=>(const Key&) const = default;
  };

  Layers& layers_;
  const Progress& progress_;
  int first_ = 0;
  int last_ = 0;
  std::int64_t fewest_ = 0;
  int visits_ = 0;
  std::minstd_rand random_;
  std::vector<int> visit_, original_, roots_, best_, filled_, stack_, tree_;
  std::vector<Key> keys_;
};

}  // namespace

void order_rows(Layers& layers, const Progress& progress) {
  const bool in_earnest = std::ssize(layers.vertices) <= kMostVerticesInEarnest;
  const auto attempts = static_cast<int>(std::clamp<std::int64_t>(
      kOrderingWork / (std::ssize(layers.vertices) + 1), in_earnest ? 2 : 1, kMostAttempts));
  SectionOrder section(layers, progress);
  const int last = layers.rows.size() - 1;
  for (int first = 0, layer = 1; layer <= last; ++layer) {
    if (layer < last && layers.rows[layer].size() > 1) continue;
    if (layer - first > 1) section.run(first, layer, attempts, in_earnest ? kMostRounds : 1);
    first = layer;
  }
}

}  // namespace litelens::layout
