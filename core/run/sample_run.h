#pragma once

#include <deque>

#include "core/run/fed_graph.h"

namespace litelens {

// Takes one sample at a time through one or more graphs, on the calling thread.
class SampleRun {
 public:
  // Unless `keep_state` or the dataset links state, every run starts from fresh state. It draws on
  // the same buffers as `neighbour`, if there is one: those are still in cache.
  SampleRun(std::span<const FedGraph> graphs, const Dataset& dataset, bool keep_state,
            const SampleRun* neighbour = nullptr);

  // Reads a sample, for the runs that follow.
  void load(std::size_t sample, const std::stop_token& stop);
  std::size_t sample() const { return sample_; }

  // Runs the loaded sample through a graph. An error names the sample.
  void run(std::size_t graph, Observer* observer);

  // Loads a sample and runs it through the first graph: where state is kept, after all before it.
  void run_alone(std::size_t sample, Observer* observer, const std::stop_token& stop);

  // As run(0, observers[i]) on each in turn, but faster where the graph's layers wait for their
  // weights; see samples_together().
  static void run_together(std::span<SampleRun* const> runs, std::span<Observer* const> observers);

  // Of the graph's last run.
  const Array& output(std::size_t position, std::size_t graph = 0) const {
    return executors_[graph].output(position);
  }
  std::vector<Array> outputs(std::size_t graph = 0) const;

  // That of the loaded sample's first input, if there is one.
  Shape input_shape() const { return values_.empty() ? Shape() : values_[0].shape; }

 private:
  Executor::Turn prepare(std::size_t graph, Observer* observer);
  [[noreturn]] void fail_in(std::size_t graph, const Error& error) const;

  std::span<const FedGraph> graphs_;
  const Dataset& dataset_;
  bool keep_state_;
  std::deque<Executor> executors_;
  std::vector<Sample> values_;
  std::size_t sample_ = SIZE_MAX;  // The first that can be read need not be 0.
  bool afresh_ = true;
  std::stop_token stop_;
};

}  // namespace litelens
