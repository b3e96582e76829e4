#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/analysis/targets/verdict.h"
#include "core/model/model.h"

namespace litelens {

enum class GpuSupport : std::uint8_t { Supported, Refused, Float16Weights };

// Forms groups of supported operators as the runtime does: GPU and CPU groups alternate, and each
// takes every operator of its kind whose inputs are ready. It keeps a compact copy of the graph's
// edges, since the search for a fix partitions many times.
class Partitioner {
 public:
  // `macs` goes by operator index.
  Partitioner(const Subgraph& graph, std::vector<std::uint64_t> macs);

  // The group with the most operators comes first, and among equals the earliest.
  std::vector<GpuPartition> partitions(std::span<const GpuSupport> support) const;

  // The first of them, which is the one that is taken; empty if there is none.
  GpuPartition largest(std::span<const GpuSupport> support) const;

 private:
  // By operator index: its group, counted from 0 along the graph, or kNone on the CPU.
  std::vector<int> groups_of(std::span<const GpuSupport> support) const;
  void add(int op, GpuPartition& partition) const;

  std::vector<std::uint64_t> macs_;

  // The operators that must run before operator i are earlier_[starts_[i]] up to starts_[i + 1].
  std::vector<int> earlier_;
  std::vector<std::size_t> starts_;
};

// a + b, or the largest number if that overflows.
std::uint64_t add_macs(std::uint64_t a, std::uint64_t b);

}  // namespace litelens
