#include <algorithm>
#include <map>
#include <memory_resource>

#include "core/layout/phases.h"

// Gap by gap, vertices join the column of a neighbour above. The longest path of boxes chooses
// first and so becomes a straight trunk; then come passing nets, then the longer side branches.
namespace litelens::layout {
namespace {

struct Candidate {
  enum Kind { Trunk, Passing, Branch, Apex };
  Kind kind;
  int shortfall;   // Against the longest path.
  int off_centre;  // Among equal branches, the middle one continues the column.
  int upper_position;
  int lower_position;
  auto operator<=>(const Candidate&) const = default;
};

// By vertex: the most boxes on any path from it, itself included.
std::vector<int> boxes_ahead(const Layers& layers) {
  std::vector<int> ahead(layers.vertices.size());
  for (int layer = layers.rows.size() - 1; layer >= 0; --layer) {
    for (const int vertex : layers.rows[layer]) {
      for (const int lower : layers.below[vertex]) {
        ahead[vertex] = std::max(ahead[vertex], ahead[lower]);
      }
      ahead[vertex] += layers.vertices[vertex].is_box() ? 1 : 0;
    }
  }
  return ahead;
}

// By vertex: twice the middle of its neighbours' positions.
std::vector<int> middles_of(const Layers& layers, const Buckets& neighbours) {
  std::vector<int> middles(layers.vertices.size());
  for (int vertex = 0; vertex < neighbours.size(); ++vertex) {
    if (neighbours[vertex].empty()) continue;
    const auto [left, right] = std::ranges::minmax(
        neighbours[vertex], {}, [&](int other) { return layers.position[other]; });
    middles[vertex] = layers.position[left] + layers.position[right];
  }
  return middles;
}

}  // namespace

std::vector<int> align_columns(const Layers& layers) {
  const std::vector<int> ahead = boxes_ahead(layers);
  const int longest = ahead.empty() ? 0 : std::ranges::max(ahead);
  const std::vector<int> middle_above = middles_of(layers, layers.above);
  const std::vector<int> middle_below = middles_of(layers, layers.below);

  std::vector<int> columns(layers.vertices.size(), -1);
  std::vector<int> boxes_in_column;
  std::vector<Candidate> candidates;
  std::pmr::unsynchronized_pool_resource pool;
  std::pmr::map<int, int> joined(&pool);  // Upper position to lower position.

  for (int layer = 0; layer < layers.rows.size(); ++layer) {
    const std::span<const int> row = layers.rows[layer];
    candidates.clear();
    for (const int lower : row) {
      for (const int upper : layers.above[lower]) {
        const Vertex& a = layers.vertices[upper];
        const Vertex& b = layers.vertices[lower];
        const int shortfall = longest - boxes_in_column[columns[upper]] - ahead[lower];
        auto kind = shortfall == 0 ? Candidate::Trunk : Candidate::Branch;
        if (shortfall > 0 && !a.is_box() && !b.is_box()) kind = Candidate::Passing;
        if ((!a.is_box() && a.net == kNoNet) || (!b.is_box() && b.net == kNoNet)) {
          kind = Candidate::Apex;
        }
        const int off_centre = std::abs(2 * layers.position[lower] - middle_below[upper]) +
                               std::abs(2 * layers.position[upper] - middle_above[lower]);
        candidates.push_back(
            {kind, shortfall, off_centre, layers.position[upper], layers.position[lower]});
      }
    }
    std::ranges::sort(candidates);

    joined.clear();
    for (const Candidate& candidate : candidates) {
      const int upper = candidate.upper_position;
      const int lower = candidate.lower_position;
      const auto next = joined.lower_bound(upper);
      if (next != joined.end() && (next->first == upper || next->second <= lower)) continue;
      if (next != joined.begin() && std::prev(next)->second >= lower) continue;
      joined.emplace_hint(next, upper, lower);
      columns[row[lower]] = columns[layers.rows[layer - 1][upper]];
    }
    for (const int vertex : row) {
      if (columns[vertex] < 0) {
        columns[vertex] = static_cast<int>(boxes_in_column.size());
        boxes_in_column.push_back(0);
      }
      boxes_in_column[columns[vertex]] += layers.vertices[vertex].is_box() ? 1 : 0;
    }
  }
  return columns;
}

}  // namespace litelens::layout
