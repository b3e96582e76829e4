#include "core/analysis/targets/delegate/partition.h"

#include <algorithm>
#include <limits>
#include <utility>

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

Partitioner::Partitioner(const Subgraph& graph, std::vector<std::uint64_t> macs)
    : macs_(std::move(macs)), starts_{0} {
  std::vector<int> writer(graph.tensors.size(), kNone);
  int last_ordered = kNone;
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    if (keeps_its_order(graph, op)) {
      if (last_ordered != kNone) earlier_.push_back(last_ordered);
      last_ordered = index;
    }
    for (const int tensor : op.inputs) {
      if (tensor != kNone && writer[tensor] != kNone) earlier_.push_back(writer[tensor]);
    }
    for (const int tensor : op.outputs) writer[tensor] = index;
    starts_.push_back(earlier_.size());
  }
}

std::vector<int> Partitioner::groups_of(std::span<const GpuSupport> support) const {
  // With nothing refused, the operators that unpack weights are delegated too.
  const bool takes_all = std::ranges::find(support, GpuSupport::Refused) == support.end();
  const auto on_gpu = [&](std::size_t op) {
    return takes_all || support[op] == GpuSupport::Supported;
  };

  // Group 0 is of the first operator's kind, so a group's parity tells its kind.
  std::vector<int> group_of(support.size());
  for (std::size_t index = 0; index < support.size(); ++index) {
    int group = 0;
    for (std::size_t edge = starts_[index]; edge < starts_[index + 1]; ++edge) {
      group = std::max(group, group_of[earlier_[edge]]);
    }
    if ((group % 2 == 0) != (on_gpu(index) == on_gpu(0))) ++group;
    group_of[index] = group;
  }
  for (std::size_t index = 0; index < support.size(); ++index) {
    group_of[index] = on_gpu(index) ? group_of[index] / 2 : kNone;
  }
  return group_of;
}

void Partitioner::add(int op, GpuPartition& partition) const {
  partition.operators.push_back(op);
  partition.macs = add_macs(partition.macs, macs_[op]);
}

GpuPartition Partitioner::largest(std::span<const GpuSupport> support) const {
  const std::vector<int> group_of = groups_of(support);
  std::vector<int> sizes(group_of.size());
  for (const int group : group_of) {
    if (group != kNone) ++sizes[group];
  }
  const auto chosen = std::ranges::max_element(sizes) - sizes.begin();
  GpuPartition partition;
  for (int op = 0; op < std::ssize(group_of); ++op) {
    if (group_of[op] == chosen) add(op, partition);
  }
  return partition;
}

std::vector<GpuPartition> Partitioner::partitions(std::span<const GpuSupport> support) const {
  const std::vector<int> group_of = groups_of(support);
  std::vector<GpuPartition> groups;
  for (int op = 0; op < std::ssize(group_of); ++op) {
    if (group_of[op] == kNone) continue;
    if (std::ssize(groups) <= group_of[op]) groups.resize(group_of[op] + 1);
    add(op, groups[group_of[op]]);
  }
  std::ranges::stable_sort(groups, std::greater{},
                           [](const GpuPartition& group) { return group.operators.size(); });
  return groups;
}

}  // namespace litelens
