#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "core/dataset/dataset.h"
#include "core/profile/profile.h"
#include "core/run/compiled_model.h"
#include "core/run/run_progress.h"

namespace litelens {

class RunObserver;

struct ProfileOptions {
  int subgraph = 0;
  int bins = kDefaultBins;
  int threads = 0;  // 0: as many as the cores and the free memory allow.
  bool single_pass = false;
  bool keep_state = false;  // Samples then run in order, on one thread.
  bool statistics = true;
  std::vector<std::size_t> samples;  // Ascending. Empty for all.
};

// Both are called on the thread that called run_profile(), about 15 times a second.
struct ProfileListener {
  std::stop_token stop;
  std::function<void(const RunProgress&)> on_progress;

  // The profile so far: true ranges and totals, with estimated counts from the first sample on.
  std::function<void(ProfilePtr)> on_snapshot;

  RunObserver* also = nullptr;  // It sees the same run.
};

// The activations that get a row: float32, float16 or quantized. Ascending.
std::vector<int> profiled_tensors(const Subgraph& graph);

// Blocks until done. Lists every operator that cannot run before it starts, and throws Cancelled
// on a stop. The result does not depend on the number of threads, operator times aside.
Profile run_profile(const CompiledModel& model, const Dataset& dataset,
                    const ProfileOptions& options, const ProfileListener& listener = {});

}  // namespace litelens
