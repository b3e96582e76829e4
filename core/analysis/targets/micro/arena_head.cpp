#include "core/analysis/targets/micro/arena_head.h"

#include <algorithm>

#include "core/analysis/targets/micro/kernels.h"
#include "core/analysis/targets/micro/planner.h"

namespace litelens::micro {
namespace {

// Lists the buffers in the runtime's order, which breaks ties in the plan, and walks the graph for
// their lives.
class LifetimeWalk {
 public:
  LifetimeWalk(const Model& model, const ModelFacts& facts, const KernelMemories& kernels,
               Arena& arena)
      : model_(model), kernels_(kernels), arena_(arena) {
    list_tensors(facts);
    list_scratch();
  }

  void walk(int subgraph) {
    const Subgraph& graph = model_.subgraphs[subgraph];
    arena_.steps.push_back({subgraph});
    for (const int input : graph.inputs) touch(subgraph, input, now());
    for (int index = 0; index < std::ssize(graph.operators); ++index) {
      const Operator& op = graph.operators[index];
      arena_.steps.push_back({subgraph, index});
      const int start = now();
      for (const int output : op.outputs) touch(subgraph, output, start);
      for (const int called : op.subgraphs) walk(called);
      for (const int input : op.inputs) touch(subgraph, input, kBeforeStart);
      for (const int output : op.outputs) touch(subgraph, output, start);
      for (std::size_t i = 0; i < kernels_[subgraph][index].scratch.size(); ++i) {
        extend(arena_.buffers[first_scratch_[subgraph][index] + i], start);
      }
    }
    for (const int output : graph.outputs) touch(subgraph, output, now());
  }

 private:
  int now() const { return static_cast<int>(arena_.steps.size()) - 1; }

  void extend(ArenaBuffer& buffer, int written) const {
    if (buffer.first == kBeforeStart) buffer.first = written;
    buffer.last = now();
  }

  void touch(int subgraph, int tensor, int written) {
    const int buffer = tensor == kNone ? kNone : buffer_of_[subgraph][tensor];
    if (buffer != kNone) extend(arena_.buffers[buffer], written);
  }

  void list_tensors(const ModelFacts& facts) {
    std::size_t position = 0;
    for (int subgraph = 0; subgraph < std::ssize(model_.subgraphs); ++subgraph) {
      const Subgraph& graph = model_.subgraphs[subgraph];
      buffer_of_.emplace_back(graph.tensors.size(), kNone);
      for (int index = 0; index < std::ssize(graph.tensors); ++index, ++position) {
        const Tensor& tensor = graph.tensors[index];
        const std::int64_t offset = facts.offline_offsets ? (*facts.offline_offsets)[position] : -1;
        const std::uint64_t wanted =
            tensor.producer == kNone
                ? arena_bytes_of(tensor)
                : kernels_[subgraph][tensor.producer].result_bytes.value_or(arena_bytes_of(tensor));
        const std::uint64_t bytes = std::min(wanted, kAddressableBytes);
        const bool is_handle =
            tensor.producer != kNone && graph.operators[tensor.producer].code == Op::VAR_HANDLE;
        const bool in_file = tensor.is_constant() && !facts.layout.is_outside(tensor);
        if (tensor.is_variable ? offset < 0 : in_file || is_handle || bytes == 0) continue;
        buffer_of_.back()[index] = static_cast<int>(arena_.buffers.size());
        arena_.buffers.push_back({.place = {subgraph, kNone, index},
                                  .bytes = aligned_up(bytes),
                                  .offset = offset < 0 ? 0 : static_cast<std::uint64_t>(offset),
                                  .is_offline = offset >= 0});
      }
    }
  }

  void list_scratch() {
    for (int subgraph = 0; subgraph < std::ssize(kernels_); ++subgraph) {
      first_scratch_.emplace_back();
      for (int op = 0; op < std::ssize(kernels_[subgraph]); ++op) {
        first_scratch_.back().push_back(arena_.buffers.size());
        for (const std::uint64_t bytes : kernels_[subgraph][op].scratch) {
          arena_.buffers.push_back({.place = {subgraph, op}, .bytes = aligned_up(bytes)});
        }
      }
    }
  }

  const Model& model_;
  const KernelMemories& kernels_;
  Arena& arena_;
  std::vector<std::vector<int>> buffer_of_;              // By subgraph and tensor.
  std::vector<std::vector<std::size_t>> first_scratch_;  // By subgraph and operator.
};

// Without the step that enters the main subgraph, a plain model's steps are its nodes' numbers.
void drop_entry_step(Arena& arena) {
  if (arena.steps.size() == 1) return;
  arena.steps.erase(arena.steps.begin());
  for (ArenaBuffer& buffer : arena.buffers) {
    buffer.last = std::max(buffer.last - 1, kBeforeStart);
    buffer.first = std::min(buffer.first > 0 ? buffer.first - 1 : buffer.first, buffer.last);
  }
}

void find_arena_peak(Arena& arena) {
  std::vector<std::int64_t> change(arena.steps.size() + 1);
  for (const ArenaBuffer& buffer : arena.buffers) {
    change[std::max(buffer.first, 0)] += static_cast<std::int64_t>(buffer.bytes);
    change[buffer.last + 1] -= static_cast<std::int64_t>(buffer.bytes);
  }
  std::uint64_t in_use = 0;
  for (int step = 0; step < std::ssize(arena.steps); ++step) {
    in_use += change[step];
    const bool names_operator = arena.steps[arena.peak_step].op == kNone;
    if (in_use > arena.peak_bytes || (in_use == arena.peak_bytes && names_operator)) {
      arena.peak_step = step;
      arena.peak_bytes = in_use;
    }
  }
}

}  // namespace

void plan_head(const Model& model, const ModelFacts& facts, const KernelMemories& kernels,
               const Progress& progress, Arena& arena) {
  LifetimeWalk(model, facts, kernels, arena).walk(0);
  std::vector<Demand> demands;
  demands.reserve(arena.buffers.size());
  for (ArenaBuffer& buffer : arena.buffers) {
    // The runtime learns a scratch buffer's size only when it reaches the operator.
    if (buffer.is_scratch() && buffer.last == kBeforeStart) buffer.bytes = 0;
    demands.push_back({buffer.bytes, buffer.first, buffer.last,
                       buffer.is_offline ? std::optional(buffer.offset) : std::nullopt});
  }
  const std::vector<std::uint64_t> offsets = plan_offsets(demands, progress);
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    arena.buffers[i].offset = offsets[i];
    arena.head = std::max(arena.head, offsets[i] + demands[i].bytes);
  }
  drop_entry_step(arena);
  find_arena_peak(arena);
}

}  // namespace litelens::micro
