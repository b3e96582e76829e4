#pragma once

#include <optional>

#include "core/analysis/targets/micro/arena.h"
#include "core/analysis/targets/target.h"

namespace litelens {

struct MicroVerdict : Verdict {
  using Verdict::Verdict;

  std::optional<micro::Arena> arena;  // Nothing if the model does not run, or is past a limit.
  std::uint64_t flash_bytes = 0;      // The model alone, without the library's code.
};

// TFLite Micro with its reference kernels, on a 32-bit device.
const Target& micro_target();

MicroVerdict predict_micro(const Model& model, const TargetOptions& device = {},
                           const Progress& progress = {});

// Why a verdict has no arena: its first refusal, and what to do about it.
std::string missing_arena_text(const MicroVerdict& verdict);

}  // namespace litelens
