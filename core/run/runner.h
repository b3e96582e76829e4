#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/run/run_progress.h"
#include "core/run/sample_run.h"

// A model over a dataset. The runner reads, feeds, spreads the work over threads and reports;
// observers keep what they want of it.
namespace litelens {

// Sees one sample at a time run through the first graph, on a worker's thread.
class SampleObserver : public Observer {
 public:
  // Commits run one at a time and in sample order, so sums of floats made there do not depend on
  // the threads.
  using Commit = std::function<void()>;

  virtual void begin(std::size_t /*sample*/) {}
  void on_tensor(int /*tensor*/, Array& /*value*/) override {}

  // After the run. It may read the outputs, and run the sample again through any of the graphs.
  virtual Commit finish(SampleRun& run) = 0;
};

// What a run is for, such as a profile. Its functions are called one at a time, and not during a
// commit.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  // How often it must see the dataset.
  virtual int passes() const { return 1; }

  // Roughly what each of its SampleObservers holds.
  virtual std::uint64_t bytes_per_sample() const { return 0; }

  // One for each sample that may be under way in a pass, which counts from 1.
  virtual std::unique_ptr<SampleObserver> observe(int pass) = 0;

  // The moment to show results so far. It comes the more rarely the longer it takes.
  virtual void publish() {}
};

struct RunOptions {
  int threads = 0;                       // 0: as many as the cores and the free memory allow.
  bool keep_state = false;               // Samples then run in order, on one thread.
  std::span<const std::size_t> samples;  // Ascending. Empty for all.
};

// Blocks until done. Throws Cancelled on a stop, or else the error of the first sample that failed.
// Memory does not grow with the dataset. If that skips bad samples, observers never see them, and
// the warning that is returned lists them.
std::optional<std::string> run_dataset(std::span<const FedGraph> graphs, const Dataset& dataset,
                                       std::span<RunObserver* const> observers,
                                       const RunOptions& options, const RunListener& listener);

}  // namespace litelens
