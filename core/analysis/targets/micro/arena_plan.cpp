// Follows AllocateTensors() of a 32-bit build. The order matters, since each block is aligned.
#include "core/analysis/targets/micro/arena_plan.h"

#include <algorithm>
#include <set>

#include "core/analysis/targets/micro/arena_head.h"
#include "core/analysis/targets/micro/kernels.h"
#include "core/model/compressed.h"

namespace litelens::micro {
namespace {

// The sizes of the runtime's own records.
constexpr std::uint64_t kAllocatorRecords = 116;
constexpr std::uint64_t kSubgraphRecord = 8;
constexpr std::uint64_t kTensorRecord = 12;
constexpr std::uint64_t kOperatorRecord = 32;
constexpr std::uint64_t kPortRecord = 40;
constexpr std::uint64_t kVariableRecord = 20;
constexpr std::uint64_t kCompressionRecords = 16;
constexpr std::uint64_t kScratchRequestRecord = 12;
constexpr std::uint64_t kSpareScratchRequests = 12;
constexpr std::uint64_t kLifetimeRecord = 24;
constexpr std::uint64_t kPlannerRecord = 40;

// So that the size to declare also serves RecordingMicroInterpreter.
constexpr std::uint64_t kRecordingAllocatorRoom = 112;

using VariableName = std::pair<std::string_view, std::string_view>;

VariableName variable_name_of(const Operator& handle) {
  return {handle.options["container"].text(), handle.options["shared_name"].text()};
}

class ArenaLoader {
 public:
  ArenaLoader(const Model& model, const ModelFacts& facts) : model_(model), facts_(facts) {}

  Arena load(const Progress& progress) && {
    add_records();
    start_kernels();
    prepare_kernels(progress);
    keep(4 * scratch_count_, 4);
    add_variable_tensors();
    plan_head(model_, facts_, kernels_, progress, arena_);

    const std::uint64_t lifetimes = scratch_requests() + 4 * model_.subgraphs.size() +
                                    kLifetimeRecord * (tensor_count_ + scratch_count_);
    need(aligned_up(lifetimes) + kPlannerRecord * arena_.buffers.size());
    add_ports(model_.subgraphs[0].inputs);
    add_ports(model_.subgraphs[0].outputs);
    need(arena_.head);
    arena_.bytes += kRecordingAllocatorRoom;
    return std::move(arena_);
  }

 private:
  void keep(std::uint64_t bytes, std::uint64_t alignment = kBufferAlignment) {
    arena_.tail = aligned_up(arena_.tail + std::min(bytes, kAddressableBytes), alignment);
  }

  // Beside the tail as it is now.
  void need(std::uint64_t head) {
    arena_.bytes = std::max(arena_.bytes, aligned_up(head) + aligned_up(arena_.tail));
  }

  std::uint64_t scratch_requests() const {
    return kScratchRequestRecord * (scratch_count_ + kSpareScratchRequests);
  }

  template <typename Visit>
  void for_each_operator(const Visit& visit) const {
    for (const Subgraph& graph : model_.subgraphs) std::ranges::for_each(graph.operators, visit);
  }

  void add_records() {
    keep(kAllocatorRecords, 4);
    for_each_operator([&](const Operator& op) {
      if (op.code == Op::VAR_HANDLE) unassigned_variables_.insert(variable_name_of(op));
    });
    arena_.resource_variables = static_cast<int>(unassigned_variables_.size());
    if (arena_.resource_variables > 0) {
      keep(12);
      keep(kVariableRecord * arena_.resource_variables);
    }
    keep(8, 4);
    for (const Subgraph& graph : model_.subgraphs) {
      tensor_count_ += graph.tensors.size();
      keep(kSubgraphRecord + kTensorRecord * graph.tensors.size() +
               kOperatorRecord * graph.operators.size(),
           4);
      const auto compressed = std::ranges::count_if(
          graph.tensors, [&](const Tensor& tensor) { return is_compressed(model_, tensor); });
      if (compressed == 0) continue;
      keep(4 + kCompressionRecords * compressed + 4 * graph.tensors.size(), 4);
      has_compression_ = true;
    }
  }

  // What a library built with USE_TFLM_COMPRESSION adds to a kernel: its scratch buffers' numbers.
  std::uint64_t compression_state(const Operator& op) const {
    if (!has_compression_ || !unpacks_compressed(op, 1)) return 0;
    return op.code == Op::CONCATENATION ? 40 : 8;
  }

  void start_kernels() {
    for_each_operator([&](const Operator& op) {
      const std::uint64_t bytes = find_kernel(op)->option_bytes;
      keep(bytes, bytes >= 4 ? 4 : 1);
    });
    for_each_operator([&](const Operator& op) {
      const std::uint64_t bytes = find_kernel(op)->state_bytes + compression_state(op);
      if (bytes > 0) keep(bytes);
    });
  }

  // A variable takes the size of the first value that is assigned to it.
  void add_assigned_variable(const Operands& node) {
    const int handle = node.input(0).producer;
    if (handle == kNone) return;
    if (unassigned_variables_.erase(variable_name_of(node.graph().operators[handle])) > 0) {
      keep(arena_bytes_of(node.input(1)));
    }
  }

  void prepare_kernels(const Progress& progress) {
    for (const Subgraph& graph : model_.subgraphs) {
      kernels_.emplace_back().reserve(graph.operators.size());
      for (const Operator& op : graph.operators) {
        progress.check();
        const Operands node({&model_, &graph}, op);
        const KernelMemory& memory = kernels_.back().emplace_back(kernel_memory(node));
        if (memory.kept > 0) keep(memory.kept);
        if (op.code == Op::ASSIGN_VARIABLE) add_assigned_variable(node);
        need(scratch_requests() + memory.borrowed);
        scratch_count_ += memory.scratch.size();
      }
    }
  }

  void add_variable_tensors() {
    for (const Subgraph& graph : model_.subgraphs) {
      for (std::size_t index = 0; index < graph.tensors.size(); ++index) {
        // Here the runtime reads the offsets of the main subgraph for every subgraph.
        const bool in_head = facts_.offline_offsets && (*facts_.offline_offsets)[index] >= 0;
        const Tensor& tensor = graph.tensors[index];
        if (tensor.is_variable && !in_head) keep(arena_bytes_of(tensor));
      }
    }
  }

  void add_ports(const std::vector<int>& ports) {
    keep(4 * ports.size());
    for (const int port : ports) {
      const std::size_t scales = model_.subgraphs[0].tensors[port].quantization->scales.size();
      keep(kPortRecord + (scales == 0 ? 0 : 16 + 4 * scales), 4);
    }
  }

  const Model& model_;
  const ModelFacts& facts_;
  Arena arena_;
  KernelMemories kernels_;
  std::set<VariableName> unassigned_variables_;
  std::uint64_t tensor_count_ = 0;
  std::uint64_t scratch_count_ = 0;
  bool has_compression_ = false;
};

}  // namespace

Arena plan_arena(const Model& model, const ModelFacts& facts, const Progress& progress) {
  return ArenaLoader(model, facts).load(progress);
}

}  // namespace litelens::micro
