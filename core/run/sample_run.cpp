#include "core/run/sample_run.h"

#include "core/base/text.h"

namespace litelens {

SampleRun::SampleRun(std::span<const FedGraph> graphs, const Dataset& dataset, bool keep_state,
                     const SampleRun* neighbour)
    : graphs_(graphs),
      dataset_(dataset),
      keep_state_(keep_state || !dataset.state_links().empty()),
      values_(dataset.inputs().size()) {
  for (std::size_t graph = 0; graph < graphs.size(); ++graph) {
    executors_.emplace_back(graphs[graph].program(),
                            neighbour != nullptr ? &neighbour->executors_[graph] : nullptr);
  }
}

void SampleRun::load(std::size_t sample, const std::stop_token& stop) {
  stop_ = stop;
  for (std::size_t input = 0; input < values_.size(); ++input) {
    dataset_.read(sample, input, values_[input]);
  }
  afresh_ = !keep_state_ || sample <= sample_;  // A further pass starts over.
  sample_ = sample;
}

Executor::Turn SampleRun::prepare(std::size_t graph, Observer* observer) {
  Executor& executor = executors_[graph];
  if (afresh_) executor.reset_state();
  try {
    graphs_[graph].feed(executor, values_, afresh_);
  } catch (const Error& error) {
    fail_in(graph, error);
  }
  return {&executor, observer, sample_};
}

void SampleRun::fail_in(std::size_t graph, const Error& error) const {
  const std::string name = printable(dataset_.sample_name(sample_));
  if (graphs_.size() == 1) fail("running {}: {}", name, error.what());
  fail("{} failed on {}: {}", printable(graphs_[graph].model().source.label()), name, error.what());
}

void SampleRun::run(std::size_t graph, Observer* observer) {
  Executor* const executor = prepare(graph, observer).executor;
  try {
    executor->run(observer, stop_, sample_);
  } catch (const Error& error) {
    fail_in(graph, error);
  }
}

void SampleRun::run_alone(std::size_t sample, Observer* observer, const std::stop_token& stop) {
  for (std::size_t earlier = 0; keep_state_ && earlier < sample; ++earlier) {
    try {
      load(earlier, stop);
      run(0, nullptr);
    } catch (const UnreadableSample&) {
      if (!dataset_.skips_bad()) throw;
    }
  }
  load(sample, stop);
  run(0, observer);
}

std::vector<Array> SampleRun::outputs(std::size_t graph) const {
  std::vector<Array> all;
  for (std::size_t position = 0; position < graphs_[graph].graph().outputs.size(); ++position) {
    all.push_back(output(position, graph));
    require(all.back().has_value(), "nothing in the graph writes its output {}", position);
  }
  return all;
}

void SampleRun::run_together(std::span<SampleRun* const> runs,
                             std::span<Observer* const> observers) {
  if (runs.empty()) return;
  std::vector<Executor::Turn> turns;
  turns.reserve(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) turns.push_back(runs[i]->prepare(0, observers[i]));
  if (const auto failure = Executor::run_together(turns, runs[0]->stop_)) {
    runs[failure->turn]->fail_in(0, failure->error);
  }
}

}  // namespace litelens
