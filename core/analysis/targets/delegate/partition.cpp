#include "core/analysis/targets/delegate/partition.h"

#include <algorithm>
#include <limits>

#include "core/base/checked.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

bool keeps_its_order(const Subgraph& graph, const Operator& op) {
  const auto is_resource = [&](int tensor) {
    return tensor != kNone && graph.tensors[tensor].type == Type::Resource;
  };
  return has_trait(op, Trait::KeepsItsPlace) || std::ranges::any_of(op.inputs, is_resource) ||
         std::ranges::any_of(op.outputs, is_resource);
}

}  // namespace

std::uint64_t add_macs(std::uint64_t a, std::uint64_t b) {
  return checked_add(a, b).value_or(std::numeric_limits<std::uint64_t>::max());
}

std::vector<GpuPartition> gpu_partitions(const Subgraph& graph, std::span<const GpuSupport> support,
                                         std::span<const std::uint64_t> macs) {
  // With nothing refused, the operators that unpack weights are delegated too.
  const bool takes_all = std::ranges::find(support, GpuSupport::Refused) == support.end();
  const auto on_gpu = [&](std::size_t op) {
    return takes_all || support[op] == GpuSupport::Supported;
  };

  // Group 0 is of the first operator's kind, so a group's parity tells its kind.
  std::vector<GpuPartition> groups;
  std::vector<int> group_of_tensor(graph.tensors.size());
  int last_ordered_group = 0;
  for (std::size_t index = 0; index < graph.operators.size(); ++index) {
    const Operator& op = graph.operators[index];
    const bool is_ordered = keeps_its_order(graph, op);
    int group = is_ordered ? last_ordered_group : 0;
    for (const int tensor : op.inputs) {
      if (tensor != kNone) group = std::max(group, group_of_tensor[tensor]);
    }
    if ((group % 2 == 0) != (on_gpu(index) == on_gpu(0))) ++group;
    if (is_ordered) last_ordered_group = group;
    for (const int tensor : op.outputs) group_of_tensor[tensor] = group;
    if (!on_gpu(index)) continue;
    if (std::ssize(groups) <= group / 2) groups.resize(group / 2 + 1);
    GpuPartition& partition = groups[group / 2];
    partition.operators.push_back(static_cast<int>(index));
    partition.macs = add_macs(partition.macs, macs[index]);
  }
  std::ranges::stable_sort(groups, std::greater{},
                           [](const GpuPartition& group) { return group.operators.size(); });
  return groups;
}

}  // namespace litelens
