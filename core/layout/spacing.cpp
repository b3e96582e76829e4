#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "core/layout/phases.h"

// Minimises the squared sideways run of all wires while neighbours keep their distance. Moving one
// column at a time stalls where columns lean on one another, so columns are then merged into ever
// larger groups that move as one. Every step keeps the distances, so it can stop at any time.
namespace litelens::layout {
namespace {

constexpr double kNeighbourPull = 0.02;  // Draws in what no wire holds.
constexpr double kSettled = 0.05;
constexpr int kMostLevels = 20;

// Pulls x[b] - x[a] towards `distance`. A firm one never lets it be less.
struct Spring {
  int a;
  int b;
  double distance;
  bool firm;

  double weight() const { return firm ? kNeighbourPull : 1; }
};

std::vector<Spring> springs_between(const Layers& layers, const std::vector<int>& columns,
                                    int count) {
  std::vector<Spring> springs;
  std::vector<int> latest(count, -1);  // Two columns are often neighbours for many layers.
  for (int layer = 0; layer < layers.rows.size(); ++layer) {
    const std::span<const int> row = layers.rows[layer];
    for (std::size_t i = 1; i < row.size(); ++i) {
      const int a = columns[row[i - 1]];
      const int b = columns[row[i]];
      const double distance = layers.vertices[row[i - 1]].right + layers.vertices[row[i]].left;
      if (latest[a] >= 0 && springs[latest[a]].b == b) {
        springs[latest[a]].distance = std::max(springs[latest[a]].distance, distance);
      } else {
        latest[a] = static_cast<int>(springs.size());
        springs.push_back({a, b, distance, true});
      }
    }
  }
  for (const Segment& segment : layers.segments) {
    const int a = columns[segment.upper];
    const int b = columns[segment.lower];
    if (a != b) springs.push_back({a, b, 0, false});
  }
  return springs;
}

Buckets springs_by_end(const std::vector<Spring>& springs, std::size_t count) {
  return {count, [&](auto add) {
            for (int i = 0; i < std::ssize(springs); ++i) {
              add(springs[i].a, i);
              add(springs[i].b, i);
            }
          }};
}

// Halfway between everything pushed to the left and everything pushed to the right.
std::vector<double> packed(const std::vector<Spring>& springs, int count) {
  const Buckets attached = springs_by_end(springs, count);
  std::vector<int> waiting(count);
  for (const Spring& spring : springs) waiting[spring.b] += spring.firm ? 1 : 0;
  std::vector<int> order;
  for (int column = 0; column < count; ++column) {
    if (waiting[column] == 0) order.push_back(column);
  }
  std::vector<double> left(count);
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const int index : attached[order[next]]) {
      const Spring& spring = springs[index];
      if (!spring.firm || spring.a != order[next]) continue;
      left[spring.b] = std::max(left[spring.b], left[spring.a] + spring.distance);
      if (--waiting[spring.b] == 0) order.push_back(spring.b);
    }
  }
  std::vector<double> right(count);
  for (const int column : order | std::views::reverse) {
    for (const int index : attached[column]) {
      const Spring& spring = springs[index];
      if (!spring.firm || spring.a != column) continue;
      right[spring.a] = std::min(right[spring.a], right[spring.b] - spring.distance);
    }
    left[column] = (left[column] + right[column]) / 2;
  }
  return left;
}

struct Move {
  double by = 0;
  int blocker = -1;
};

Move best_move(int group, std::span<const int> attached, const std::vector<Spring>& springs,
               const std::vector<double>& x) {
  Move most_left{-std::numeric_limits<double>::infinity()};
  Move most_right{std::numeric_limits<double>::infinity()};
  double pull = 0;
  double weight = 0;
  for (const int index : attached) {
    const Spring& spring = springs[index];
    const double stretch = x[spring.b] - x[spring.a] - spring.distance;
    pull += spring.weight() * (spring.a == group ? stretch : -stretch);
    weight += spring.weight();
    if (!spring.firm) continue;
    if (spring.a == group && stretch < most_right.by) most_right = {stretch, spring.b};
    if (spring.b == group && -stretch > most_left.by) most_left = {-stretch, spring.a};
  }
  const double wanted = weight > 0 ? pull / weight : 0;
  if (wanted > most_right.by) return most_right;
  if (wanted < most_left.by) return most_left;
  return {wanted};
}

// Moves each group, and returns the larger group that each joins, numbered from 0: that of its
// blocker, or else of a neighbour.
std::vector<int> relax_and_merge(const std::vector<Spring>& springs, std::vector<double>& x) {
  const int count = static_cast<int>(x.size());
  const Buckets attached = springs_by_end(springs, count);
  std::vector<int> blockers(count);
  for (int step = 0; step < 2 * count; ++step) {
    const int group = step < count ? step : 2 * count - 1 - step;
    const Move move = best_move(group, attached[group], springs, x);
    x[group] += move.by;
    blockers[group] = move.blocker;
  }

  std::vector<int> leaders(count);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](int group) {
    while (leaders[group] != group) group = leaders[group] = leaders[leaders[group]];
    return group;
  };
  bool blocked = false;
  for (int group = 0; group < count; ++group) {
    if (blockers[group] < 0) continue;
    leaders[leader_of(group)] = leader_of(blockers[group]);
    blocked = true;
  }
  std::vector<bool> paired(count);
  for (const Spring& spring : springs) {
    if (blocked || spring.firm || (paired[spring.a] && paired[spring.b])) continue;
    leaders[leader_of(spring.a)] = leader_of(spring.b);
    paired[spring.a] = paired[spring.b] = true;
  }

  std::vector<int> merged(count, -1);
  for (int group = 0, next = 0; group < count; ++group) {
    int& number = merged[leader_of(group)];
    if (number < 0) number = next++;
    merged[group] = number;
  }
  return merged;
}

// One pass from single columns up to the largest groups. Returns the farthest move.
double settle(std::vector<Spring> springs, std::vector<double>& x) {
  std::vector<std::vector<double>> moves{x};
  std::vector<std::vector<int>> merges;
  while (std::ssize(merges) < kMostLevels && !springs.empty()) {
    std::vector<double>& at = moves.back();
    std::vector<int> merged = relax_and_merge(springs, at);
    const int count = std::ranges::max(merged) + 1;
    if (count == std::ssize(at)) break;
    for (Spring& spring : springs) {
      spring.distance -= at[spring.b] - at[spring.a];
      spring.a = merged[spring.a];
      spring.b = merged[spring.b];
    }
    std::erase_if(springs, [](const Spring& spring) { return spring.a == spring.b; });
    merges.push_back(std::move(merged));
    moves.emplace_back(count);
  }
  for (auto level = std::ssize(merges) - 1; level >= 0; --level) {
    for (std::size_t group = 0; group < moves[level].size(); ++group) {
      moves[level][group] += moves[level + 1][merges[level][group]];
    }
  }
  double farthest = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    farthest = std::max(farthest, std::abs(moves[0][i] - x[i]));
  }
  x = std::move(moves[0]);
  return farthest;
}

}  // namespace

std::vector<double> space_columns(const Layers& layers, const std::vector<int>& columns,
                                  const Progress& progress) {
  if (columns.empty()) return {};
  const int count = std::ranges::max(columns) + 1;
  const std::vector<Spring> springs = springs_between(layers, columns, count);
  std::vector<double> x = packed(springs, count);
  const int passes = std::clamp(100'000 / count, count > 200'000 ? 2 : 4, 40);
  for (int pass = 0; pass < passes && settle(springs, x) > kSettled; ++pass) progress.check();

  // Measured from one column and rounded off the half, so that equal distances round alike.
  std::vector<double> axes(columns.size());
  for (std::size_t vertex = 0; vertex < axes.size(); ++vertex) {
    axes[vertex] = std::floor(x[columns[vertex]] - x[0] + 0.47);
  }
  return axes;
}

}  // namespace litelens::layout
