// Non-maximum suppression, hard and soft.
#include <cmath>

#include "core/kernels/detection/box.h"
#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/operands.h"

namespace litelens::kernels {
namespace {

struct NmsCandidate {
  std::int32_t index = 0;
  float score = 0;
  std::size_t compared = 0;  // The kept boxes that have already lowered its score.

  bool operator<(const NmsCandidate& other) const { return score < other.score; }
};

// The order of equal scores is left to the standard library, here as in TensorFlow Lite. This one
// is that of its builds for Linux: the gap sinks to a leaf, by the right of two equal children.
NmsCandidate take_best(std::vector<NmsCandidate>& heap) {
  const NmsCandidate best = heap.front();
  const std::size_t last = heap.size() - 1;
  std::size_t gap = 0;
  for (std::size_t child = 1; child < last; child = 2 * gap + 1) {
    if (child + 1 < last && !(heap[child + 1] < heap[child])) ++child;
    heap[gap] = heap[child];
    gap = child;
  }
  heap[gap] = heap[last];
  std::push_heap(heap.begin(), heap.begin() + static_cast<std::ptrdiff_t>(gap) + 1);
  heap.pop_back();
  return best;
}

void add_candidate(std::vector<NmsCandidate>& heap, const NmsCandidate& candidate) {
  heap.push_back(candidate);
  std::push_heap(heap.begin(), heap.end());
}

// Any two opposite corners.
Box box_from_corners(const float* c) {
  return {std::min(c[0], c[2]), std::min(c[1], c[3]), std::max(c[0], c[2]), std::max(c[1], c[3])};
}

std::vector<NmsCandidate> keep_best_boxes(const Node& node, std::int64_t most, float sigma) {
  const std::span<const float> scores = node.input(1).values<float>();
  const float* corners = node.input(0).values<float>().data();
  const float overlap_limit = *floats_of(node.input(3), 1, "the overlap threshold");
  const float score_limit = *floats_of(node.input(4), 1, "the score threshold");
  std::vector<NmsCandidate> queue;
  for (std::int32_t i = 0; i < std::ssize(scores); ++i) {
    if (scores[i] > score_limit) add_candidate(queue, {i, scores[i]});
  }
  std::vector<NmsCandidate> kept;
  while (std::ssize(kept) < most && !queue.empty()) {
    node.host->check_stop();
    NmsCandidate next = take_best(queue);
    const float before = next.score;
    const Box box = box_from_corners(corners + 4 * std::int64_t{next.index});
    bool alive = true;
    for (std::size_t k = kept.size(); alive && k-- > next.compared;) {
      const float shared =
          overlap(box, box_from_corners(corners + 4 * std::int64_t{kept[k].index}));
      if (sigma > 0) next.score *= std::exp(-0.5F / sigma * shared * shared);
      alive = !(shared >= overlap_limit) && next.score > score_limit;
    }
    if (!alive) continue;
    next.compared = kept.size();
    if (next.score == before) {
      kept.push_back(next);
    } else {
      add_candidate(queue, next);
    }
  }
  return kept;
}

void run_suppression(Node& node) {
  const bool soft = node.op->code == Op::NON_MAX_SUPPRESSION_V5;
  require_shape(node.input(0), {node.input(1).size(), 4}, "the boxes");
  node.output(soft ? 2 : 1).announce({});
  const std::int64_t most = node.input(2).integer();
  node.output(0).announce({most});
  if (soft) node.output(1).announce({most});
  const float sigma = soft ? *floats_of(node.input(5), 1, "the sigma") : 0;
  require(sigma >= 0, "the sigma is {}", sigma);
  const std::span<std::int32_t> indices = node.output(0).allocate<std::int32_t>({most});
  const std::vector<NmsCandidate> kept = keep_best_boxes(node, most, sigma);
  std::ranges::fill(indices, 0);
  std::ranges::transform(kept, indices.begin(), &NmsCandidate::index);
  if (soft) {
    const std::span<float> scores = node.output(1).allocate<float>({most});
    std::ranges::fill(scores, 0.0F);
    std::ranges::transform(kept, scores.begin(), &NmsCandidate::score);
  }
  store_integers(Shape{std::ssize(kept)}, {}, node.output(soft ? 2 : 1));
}

}  // namespace

void add_suppression_kernels(Registry& registry) {
  registry.add(Op::NON_MAX_SUPPRESSION_V4, floating(stateless(run_suppression)));
  registry.add(Op::NON_MAX_SUPPRESSION_V5, floating(stateless(run_suppression)));
}

}  // namespace litelens::kernels
