// The runtime walks all placed blocks for each new one. Here a binary tree over time holds the
// addresses in use, merged into runs, so that a block meets only a few short lists.
#include "core/analysis/targets/micro/planner.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

namespace litelens::micro {
namespace {

struct AddressRun {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

// Ascending, and no two touch.
using AddressRuns = std::vector<AddressRun>;

void add_run(AddressRuns& runs, AddressRun run) {
  const auto first = std::ranges::lower_bound(runs, run.begin, {}, &AddressRun::end);
  auto last = first;
  for (; last != runs.end() && last->begin <= run.end; ++last) {
    run = {std::min(run.begin, last->begin), std::max(run.end, last->end)};
  }
  if (first == last) {
    runs.insert(first, run);
  } else {
    *first = run;
    runs.erase(first + 1, last);
  }
}

// From `begin` up to, but without, `end`.
struct TimeSpan {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool meets(TimeSpan other) const { return begin < other.end && other.begin < end; }
  bool holds(TimeSpan other) const { return begin <= other.begin && other.end <= end; }
  TimeSpan early_half() const { return {begin, std::midpoint(begin, end)}; }
  TimeSpan late_half() const { return {std::midpoint(begin, end), end}; }
};

class Occupancy {
 public:
  explicit Occupancy(std::size_t times) : all_{0, std::bit_ceil(times)}, nodes_(2 * all_.end) {}

  void occupy(TimeSpan life, AddressRun run) { occupy(1, all_, life, run); }

  std::uint64_t lowest_free(TimeSpan life, std::uint64_t bytes) {
    lists_.clear();
    collect(1, all_, life);
    std::uint64_t offset = 0;
    for (bool moved = true; moved;) {
      moved = false;
      for (std::span<const AddressRun>& rest : lists_) {
        while (!rest.empty() && rest.front().begin < offset + bytes) {
          if (rest.front().end > offset) {
            offset = rest.front().end;
            moved = true;
            rest = rest.subspan(1);
          } else {
            rest = {std::ranges::upper_bound(rest, offset, {}, &AddressRun::end), rest.end()};
          }
        }
      }
    }
    return offset;
  }

 private:
  struct Node {
    AddressRuns sometime;    // Of the blocks that reach this node.
    AddressRuns throughout;  // Of those that stop here, since they span it.
  };

  // No block stops above these nodes. Their lists are thus complete, and merge into few runs even
  // where thousands of long-lived blocks lie in no order.
  static constexpr std::size_t kFirstStoppingNode = 32;

  void occupy(std::size_t node, TimeSpan span, TimeSpan life, AddressRun run) {
    if (!life.meets(span)) return;
    add_run(nodes_[node].sometime, run);
    if (span.end - span.begin == 1) return;
    if (life.holds(span) && node >= kFirstStoppingNode)
      return add_run(nodes_[node].throughout, run);
    occupy(2 * node, span.early_half(), life, run);
    occupy(2 * node + 1, span.late_half(), life, run);
  }

  void collect(std::size_t node, TimeSpan span, TimeSpan life) {
    if (!life.meets(span) || nodes_[node].sometime.empty()) return;
    const AddressRuns& runs = life.holds(span) ? nodes_[node].sometime : nodes_[node].throughout;
    if (!runs.empty()) lists_.emplace_back(runs);
    if (life.holds(span)) return;
    collect(2 * node, span.early_half(), life);
    collect(2 * node + 1, span.late_half(), life);
  }

  TimeSpan all_;
  std::vector<Node> nodes_;  // The root is 1, and the children of n are 2n and 2n + 1.
  std::vector<std::span<const AddressRun>> lists_;
};

}  // namespace

std::vector<std::uint64_t> plan_offsets(std::span<const Demand> demands, const Progress& progress) {
  // Two lives meet only if one holds the other's beginning, so no other time matters.
  std::vector<int> beginnings(demands.size());
  std::ranges::transform(demands, beginnings.begin(), &Demand::first);
  std::ranges::sort(beginnings);
  beginnings.erase(std::unique(beginnings.begin(), beginnings.end()), beginnings.end());
  const auto position = [&](int time) {
    return static_cast<std::size_t>(std::ranges::lower_bound(beginnings, time) -
                                    beginnings.begin());
  };

  std::vector<std::size_t> order(demands.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, std::greater(), [&](std::size_t index) {
    return std::tuple(demands[index].fixed_offset.has_value(), demands[index].bytes, index);
  });

  Occupancy occupancy(beginnings.size());
  std::vector<std::uint64_t> offsets(demands.size());
  for (const std::size_t index : order) {
    progress.check();
    const Demand& demand = demands[index];
    const TimeSpan life{position(demand.first), position(demand.last + 1)};
    offsets[index] =
        demand.fixed_offset ? *demand.fixed_offset : occupancy.lowest_free(life, demand.bytes);
    if (demand.bytes > 0) occupancy.occupy(life, {offsets[index], offsets[index] + demand.bytes});
  }
  return offsets;
}

}  // namespace litelens::micro
