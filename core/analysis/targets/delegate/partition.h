#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/analysis/targets/verdict.h"
#include "core/model/model.h"

namespace litelens {

enum class GpuSupport : std::uint8_t { Supported, Refused, Float16Weights };

// The groups of supported operators, as the runtime forms them: GPU and CPU groups alternate, and
// each takes every operator of its kind whose inputs are ready. The one with the most operators
// comes first, and among equals the earliest. `support` and `macs` go by operator index.
std::vector<GpuPartition> gpu_partitions(const Subgraph& graph, std::span<const GpuSupport> support,
                                         std::span<const std::uint64_t> macs);

// a + b, or the largest number if that overflows.
std::uint64_t add_macs(std::uint64_t a, std::uint64_t b);

}  // namespace litelens
