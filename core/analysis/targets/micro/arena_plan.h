#pragma once

#include "core/analysis/targets/micro/arena.h"
#include "core/analysis/targets/micro/loading.h"
#include "core/base/progress.h"

namespace litelens::micro {

// For a model that loads, and whose calls are within the limits.
Arena plan_arena(const Model& model, const ModelFacts& facts, const Progress& progress);

}  // namespace litelens::micro
