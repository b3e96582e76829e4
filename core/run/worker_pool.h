#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>

namespace litelens {

// The most that a user can ask for.
inline constexpr int kMostThreads = 1024;

struct PoolJob {
  std::size_t samples = 0;
  int threads = 1;
  std::stop_token stop;

  // Runs `count` samples on worker `thread`, which counts from 0. It may return a commit: commits
  // run one at a time and in sample order. Only a few commits per thread ever wait.
  using Commit = std::function<void()>;
  std::function<Commit(int thread, std::size_t first, std::size_t count,
                       const std::stop_token& stop)>
      work;
  std::size_t most_at_once = 1;

  // Called on the caller's thread, never during a commit, with the number of samples committed:
  // after the first commit, at intervals, and after the last.
  std::function<void(std::size_t done)> tick;
  std::chrono::milliseconds interval{66};
};

// Blocks until every sample is done. Throws Cancelled on a stop, or else the error of the first
// sample that failed.
void run_pool(const PoolJob& job);

// `requested` if it is positive, or else as many as the cores and the free memory allow. Never more
// than there are samples.
int choose_threads(int requested, std::size_t samples, std::uint64_t bytes_per_thread);

}  // namespace litelens
