#include "core/run/runner.h"

#include <algorithm>
#include <chrono>
#include <map>

#include "core/run/worker_pool.h"

namespace litelens {
namespace {

using RunClock = std::chrono::steady_clock;

// One sample's way through a worker, and everything that watches it.
class Lane : public Observer {
 public:
  Lane(std::span<const FedGraph> graphs, const Dataset& dataset, bool keep_state,
       const Lane* neighbour)
      : run(graphs, dataset, keep_state, neighbour != nullptr ? &neighbour->run : nullptr) {}

  void on_tensor(int tensor, Array& value) override {
    for (const auto& observer : observers) observer->on_tensor(tensor, value);
  }

  void on_operator(int op, std::chrono::nanoseconds elapsed) override {
    for (const auto& observer : observers) observer->on_operator(op, elapsed);
  }

  SampleRun run;
  std::vector<std::unique_ptr<SampleObserver>> observers;
};

// Errors by sample.
using SkippedSamples = std::map<std::size_t, std::string>;

// Without `skipped`, an unreadable sample is an error.
PoolJob::Commit run_lanes(std::deque<Lane>& lanes, std::span<const std::size_t> samples,
                          const std::stop_token& stop, SkippedSamples* skipped) {
  std::vector<SampleObserver::Commit> commits;
  std::vector<SampleRun*> runs;
  std::vector<Lane*> loaded;
  std::exception_ptr unread;
  for (std::size_t i = 0; i < samples.size() && !unread; ++i) {
    try {
      lanes[i].run.load(samples[i], stop);
      for (const auto& observer : lanes[i].observers) observer->begin(samples[i]);
      runs.push_back(&lanes[i].run);
      loaded.push_back(&lanes[i]);
    } catch (const UnreadableSample& error) {
      if (skipped == nullptr) {
        unread = std::current_exception();
      } else {
        commits.emplace_back([skipped, sample = samples[i], why = std::string(error.what())] {
          skipped->emplace(sample, why);
        });
      }
    } catch (const Error&) {
      unread = std::current_exception();  // An earlier sample's error comes first.
    }
  }
  SampleRun::run_together(runs, std::vector<Observer*>(loaded.begin(), loaded.end()));
  if (unread) std::rethrow_exception(unread);
  for (Lane* lane : loaded) {
    for (const auto& observer : lane->observers) {
      if (auto commit = observer->finish(lane->run)) commits.push_back(std::move(commit));
    }
  }
  return [commits = std::move(commits)] {
    for (const auto& commit : commits) commit();
  };
}

class DatasetRun {
 public:
  DatasetRun(std::span<const FedGraph> graphs, const Dataset& dataset,
             std::span<RunObserver* const> observers, const RunOptions& options,
             const RunListener& listener)
      : graphs_(graphs),
        dataset_(dataset),
        observers_(observers),
        listener_(listener),
        chosen_(options.samples),
        size_(chosen_.empty() ? dataset.size() : chosen_.size()) {
    std::uint64_t bytes = 0;
    for (const FedGraph& graph : graphs) bytes += executor_bytes(*graph.program());
    for (const RunObserver* observer : observers) {
      bytes += observer->bytes_per_sample();
      progress_.passes = std::max(progress_.passes, observer->passes());
    }
    const bool in_order = options.keep_state || !dataset.state_links().empty();
    if (graphs.size() == 1 && !in_order) {
      together_ = samples_together(*graphs[0].program());
    }
    progress_.total = size_ * progress_.passes;
    progress_.threads = choose_threads(in_order ? 1 : options.threads, size_, bytes * together_);
    workers_.resize(progress_.threads);
    for (std::deque<Lane>& lanes : workers_) {
      while (lanes.size() < together_) {
        lanes.emplace_back(graphs, dataset, options.keep_state,
                           lanes.empty() ? nullptr : &lanes.front());
      }
    }
  }

  std::optional<std::string> run() {
    for (int pass = 1; pass <= progress_.passes; ++pass) {
      progress_.pass = pass;
      for (std::deque<Lane>& lanes : workers_) {
        for (Lane& lane : lanes) attach_observers(lane, pass);
      }
      SkippedSamples skipped;
      run_pool(
          {.samples = size_,
           .threads = progress_.threads,
           .stop = listener_.stop,
           .work =
               [&](int thread, std::size_t first, std::size_t count, const std::stop_token& stop) {
                 return run_lanes(workers_[thread], samples_from(first, count), stop,
                                  dataset_.skips_bad() ? &skipped : nullptr);
               },
           .most_at_once = together_,
           .tick = [&](std::size_t done) { report(done); }});
      keep_skipped(std::move(skipped), pass);
    }
    if (skipped_.empty()) return std::nullopt;
    std::vector<std::string> errors;
    errors.reserve(skipped_.size());
    for (const auto& [sample, why] : skipped_) errors.push_back(why);
    return skipped_samples_warning(errors);
  }

 private:
  std::vector<std::size_t> samples_from(std::size_t first, std::size_t count) const {
    std::vector<std::size_t> samples(count);
    for (std::size_t i = 0; i < count; ++i) {
      samples[i] = chosen_.empty() ? first + i : chosen_[first + i];
    }
    return samples;
  }

  void keep_skipped(SkippedSamples skipped, int pass) {
    if (!skipped.empty() && skipped.size() == size_) {
      fail("{}\nNo sample can be read.", skipped.begin()->second);
    }
    require(pass == 1 || skipped == skipped_,
            "a sample could be read in only one of the passes. Check its disk, and start again");
    skipped_ = std::move(skipped);
  }

  void attach_observers(Lane& lane, int pass) const {
    lane.observers.clear();
    for (RunObserver* observer : observers_) {
      if (pass <= observer->passes()) lane.observers.push_back(observer->observe(pass));
    }
  }

  void report(std::size_t done) {
    for (const FedGraph& graph : graphs_) graph.model().require_unchanged();
    const auto now = RunClock::now();
    progress_.done = (progress_.pass - 1) * size_ + done;
    if (paced_from_ == 0) {
      paced_from_ = progress_.done;
      paced_since_ = now;
    } else if (progress_.done > paced_from_) {
      progress_.seconds_left = std::chrono::duration<double>(now - paced_since_).count() /
                               static_cast<double>(progress_.done - paced_from_) *
                               static_cast<double>(progress_.total - progress_.done);
    }
    if (listener_.on_progress) listener_.on_progress(progress_);
    if (progress_.done == published_ || now < next_publication_) return;
    published_ = progress_.done;
    for (RunObserver* observer : observers_) observer->publish();
    // With tens of thousands of tensors, results come less often rather than slow the run.
    next_publication_ = now + 10 * (RunClock::now() - now);
  }

  std::span<const FedGraph> graphs_;
  const Dataset& dataset_;
  std::span<RunObserver* const> observers_;
  const RunListener& listener_;
  std::span<const std::size_t> chosen_;
  std::size_t size_;
  std::size_t together_ = 1;
  std::deque<std::deque<Lane>> workers_;

  SkippedSamples skipped_;
  RunProgress progress_;
  std::uint64_t paced_from_ = 0;
  std::uint64_t published_ = 0;
  RunClock::time_point paced_since_;
  RunClock::time_point next_publication_;
};

}  // namespace

std::optional<std::string> run_dataset(std::span<const FedGraph> graphs, const Dataset& dataset,
                                       std::span<RunObserver* const> observers,
                                       const RunOptions& options, const RunListener& listener) {
  try {
    return DatasetRun(graphs, dataset, observers, options, listener).run();
  } catch (const Error&) {
    // A model that changed underneath explains any other failure.
    for (const FedGraph& graph : graphs) graph.model().require_unchanged();
    throw;
  }
}

}  // namespace litelens
