#pragma once

#include <string_view>

#include "core/analysis/targets/target.h"

// The classic GPU delegate.
namespace litelens {

inline constexpr std::string_view kGpuDelegateVersion = "2.19";

const Target& gpu_target();

// What gpu_target().judge gives. Every subgraph has a delegation.
Verdict predict_gpu(const Model& model, const Progress& progress = {});

}  // namespace litelens
