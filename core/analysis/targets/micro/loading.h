#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/analysis/targets/micro/calls.h"
#include "core/analysis/targets/verdict.h"
#include "core/formats/tflite/file_layout.h"

namespace litelens::micro {

// What holds of a model as a whole, for the rules and the arena.
struct ModelFacts {
  ModelFacts() = default;
  explicit ModelFacts(const Model& model);

  FileLayout layout;
  CallSurvey calls;

  // From OfflineMemoryAllocation, for the tensors of all subgraphs in turn; negative where the
  // runtime is to choose. Nothing without that entry.
  std::optional<std::vector<std::int64_t>> offline_offsets;
};

// What stops or mars a model, but lies in no one operator.
std::vector<ModelWarning> loading_warnings(const Model& model, const ModelFacts& facts);

}  // namespace litelens::micro
