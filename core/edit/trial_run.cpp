#include "core/edit/trial_run.h"

#include <algorithm>

namespace litelens {
namespace {

Dataset random_samples(const Model& model, int subgraph) {
  const std::vector<InputSpec> inputs = input_specs(model, subgraph);
  DatasetRequest request{.random = RandomData{.samples = TrialRun::kSamples}};
  request.sources.reserve(inputs.size());
  for (const InputSpec& input : inputs) {
    request.sources.push_back({.shape = model.subgraphs[subgraph].tensors[input.tensor].shape});
  }
  // The usual 0 to 1 could be a single step of it.
  if (inputs.size() == 1 && inputs[0].is_quantized()) {
    const ValueRange held = inputs[0].affine().range(inputs[0].type);
    request.random = {TrialRun::kSamples, held.min, held.max};
  }
  return {inputs, request};
}

}  // namespace

TrialRun::TrialRun(const ModelPtr& model, int subgraph, const Progress& progress)
    : stop_(progress.stop),
      dataset_(random_samples(*model, subgraph)),
      graph_(model, subgraph, dataset_, stop_),
      run_({&graph_, 1}, dataset_, false) {}

void TrialRun::run(std::size_t sample, Observer& observer) {
  run_.run_alone(sample, &observer, stop_);
}

}  // namespace litelens
