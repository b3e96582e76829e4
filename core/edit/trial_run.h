#pragma once

#include <optional>
#include <vector>

#include "core/base/progress.h"
#include "core/run/sample_run.h"

namespace litelens {

// A graph on a few random samples, the same ones every time.
class TrialRun {
 public:
  static constexpr std::size_t kSamples = 3;

  // Inputs have the shapes in the file. Fails if the graph cannot run.
  TrialRun(const ModelPtr& model, int subgraph, const Progress& progress);

  void run(std::size_t sample, Observer& observer);

 private:
  std::stop_token stop_;
  Dataset dataset_;
  FedGraph graph_;
  SampleRun run_;
};

}  // namespace litelens
