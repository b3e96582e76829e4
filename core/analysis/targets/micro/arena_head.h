#pragma once

#include "core/analysis/targets/micro/arena.h"
#include "core/analysis/targets/micro/kernel_memory.h"
#include "core/analysis/targets/micro/loading.h"
#include "core/base/progress.h"

namespace litelens::micro {

// By subgraph and operator.
using KernelMemories = std::vector<std::vector<KernelMemory>>;

// Fills in the buffers, the steps, the head and the peak.
void plan_head(const Model& model, const ModelFacts& facts, const KernelMemories& kernels,
               const Progress& progress, Arena& arena);

}  // namespace litelens::micro
