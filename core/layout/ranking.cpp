#include <algorithm>
#include <limits>
#include <ranges>

#include "core/layout/phases.h"

namespace litelens::layout {
namespace {

// A branch this much shorter than its siblings still starts beside them, as readers expect of an
// attention's query, key and value.
constexpr int kSiblingSlack = 8;

// So does one of this few branches, however short: the heads of a detector stay by their source.
constexpr std::size_t kFewSiblings = 3;

// Reverse postorder, in which only an edge that closes a cycle points backwards.
std::vector<int> flow_order(const Buckets& successors) {
  std::vector<int> order;
  std::vector<bool> seen(successors.size());
  std::vector<std::pair<int, std::size_t>> path;
  for (int root = 0; root < successors.size(); ++root) {
    if (seen[root]) continue;
    seen[root] = true;
    path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [box, next] = path.back();
      if (next == successors[box].size()) {
        order.push_back(box);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const int target = successors[box][next];
      if (!seen[target]) {
        seen[target] = true;
        path.emplace_back(target, 0);
      }
    }
  }
  std::ranges::reverse(order);
  return order;
}

class Ranker {
 public:
  explicit Ranker(const Diagram& diagram)
      : nets_(diagram.nets), ranks_(diagram.boxes.size()), nets_out_(ranks_.size()) {
    const std::size_t count = ranks_.size();
    order_ = flow_order(Buckets(count, [&](auto add) {
      for (const Net& net : nets_) {
        if (net.runs_back) continue;
        for (const int target : net.targets) add(net.source, target);
      }
    }));
    std::vector<int> place(count);
    for (std::size_t i = 0; i < count; ++i) place[order_[i]] = static_cast<int>(i);
    const auto each_forward_edge = [&](auto visit) {
      for (int net = 0; net < std::ssize(nets_); ++net) {
        for (const int target : nets_[net].targets) {
          if (place[nets_[net].source] < place[target]) visit(net, target);
        }
      }
    };
    successors_ = Buckets(count, [&](auto add) {
      each_forward_edge([&](int net, int target) { add(nets_[net].source, target); });
    });
    nets_in_ = Buckets(count, [&](auto add) {
      each_forward_edge([&](int net, int target) { add(target, net); });
    });
    for (const Net& net : nets_) nets_out_[net.source] += net.targets.empty() ? 0 : 1;
  }

  std::vector<int> run() {
    for (const int box : order_) ranks_[box] = earliest(box);
    lower_all();
    raise_where_no_longer();
    return std::move(ranks_);
  }

 private:
  int earliest(int box) const {
    int rank = 0;
    for (const int net : nets_in_[box]) rank = std::max(rank, ranks_[nets_[net].source] + 1);
    return rank;
  }

  bool is_leaf(int box) const { return successors_[box].empty() && nets_in_[box].size() == 1; }

  // Brings inputs and the chains that prepare them to just above their first use. A leaf follows
  // its source down instead of holding it back.
  void lower_all() {
    constexpr int kFree = std::numeric_limits<int>::max();
    for (const int box : order_ | std::views::reverse) {
      int limit = kFree;
      for (const int target : successors_[box]) {
        if (!is_leaf(target)) limit = std::min(limit, ranks_[target] - 1);
      }
      if (limit != kFree) ranks_[box] = limit;
    }
  }

  // Moves a box back up to its sources unless that adds to the length of the nets.
  void raise_where_no_longer() {
    struct Reach {
      int last = 0;
      int before_last = 0;
    };
    std::vector<Reach> reach(nets_.size());
    for (const int box : order_) {
      for (const int net : nets_in_[box]) {
        auto& [last, before_last] = reach[net];
        before_last = std::max(before_last, std::min(last, ranks_[box]));
        last = std::max(last, ranks_[box]);
      }
    }
    for (const int box : order_) {
      if (nets_in_[box].empty()) continue;
      const int top = earliest(box);
      const std::int64_t slack = ranks_[box] - top;
      std::int64_t saved = 0;
      bool few = true;
      for (const int net : nets_in_[box]) {
        saved += std::max(0, ranks_[box] - std::max(top, reach[net].before_last));
        few = few && nets_[net].targets.size() <= kFewSiblings;
      }
      const bool sibling =
          (few || slack <= kSiblingSlack) && std::ssize(nets_in_[box]) >= nets_out_[box];
      if (slack < 0 || sibling || saved >= slack * nets_out_[box]) ranks_[box] = top;
    }
  }

  const std::vector<Net>& nets_;
  std::vector<int> ranks_;
  std::vector<int> nets_out_;
  std::vector<int> order_;
  Buckets successors_;
  Buckets nets_in_;
};

}  // namespace

std::vector<int> rank_boxes(const Diagram& diagram) { return Ranker(diagram).run(); }

}  // namespace litelens::layout
