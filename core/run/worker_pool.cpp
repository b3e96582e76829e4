#include "core/run/worker_pool.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/os/os.h"

namespace litelens {
namespace {

class WorkerPool {
 public:
  explicit WorkerPool(const PoolJob& job)
      : job_(job),
        workers_(std::max(job.threads, 1)),
        lead_(4 * workers_ * job.most_at_once),
        end_(job.samples) {}

  ~WorkerPool() { halt(); }
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;

  void run() {
    const std::stop_callback on_stop(job_.stop, [this] { halt(); });
    start_threads();
    Lock lock(mutex_);
    auto deadline = std::chrono::steady_clock::now() + job_.interval;
    std::size_t reported = 0;
    while (true) {
      news_.wait_until(lock, deadline,
                       [&] { return finished() || (reported == 0 && committed_ > 0); });
      if (finished()) break;
      deadline = std::chrono::steady_clock::now() + job_.interval;
      reported = tick(lock);
    }
    if (job_.stop.stop_requested()) throw Cancelled();
    if (error_) std::rethrow_exception(error_);
    tick(lock);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  bool finished() const { return exited_ == threads_.size(); }

  void start_threads() {
    for (int thread = 0; thread < std::max(job_.threads, 1); ++thread) {
      try {
        threads_.emplace_back([this, thread] { work(thread); });
      } catch (const std::system_error& error) {
        // Fewer threads give the same result.
        require(thread > 0, "cannot start a thread: {}", error.code().message());
        return;
      }
    }
  }

  void halt() {
    stop_.request_stop();
    const Lock lock(mutex_);
    end_ = 0;
    room_.notify_all();
  }

  void work(int thread) {
    Lock lock(mutex_);
    while (true) {
      room_.wait(lock, [&] { return next_ >= end_ || next_ < committed_ + lead_; });
      if (next_ >= end_) break;
      // Smaller shares towards the end let all threads finish together.
      const std::size_t count = std::min(job_.most_at_once, ceil_div(end_ - next_, workers_ + 1));
      const std::size_t first = std::exchange(next_, next_ + count);
      unlocked(lock, first, [&] {
        auto commit = job_.work(thread, first, count, stop_.get_token());
        const Lock inner(mutex_);
        waiting_.emplace(first, std::pair(count, std::move(commit)));
      });
      commit_waiting(lock);
    }
    ++exited_;
    news_.notify_all();
  }

  // Earlier samples still finish, so that the error reported does not depend on timing.
  template <typename Action>
  void unlocked(Lock& lock, std::size_t sample, const Action& action) {
    lock.unlock();
    try {
      action();
      lock.lock();
    } catch (...) {
      lock.lock();
      if (sample < end_) error_ = std::current_exception();
      end_ = std::min(end_, sample);
      room_.notify_all();
    }
  }

  // Whoever finds the turn free commits for all, so that no worker waits for it.
  void commit_waiting(Lock& lock) {
    if (turn_taken_) return;
    turn_taken_ = true;
    while (!tick_wanted_ && committed_ < end_ && waiting_.contains(committed_)) {
      const auto [count, commit] = std::move(waiting_.extract(committed_).mapped());
      if (commit) unlocked(lock, committed_, commit);
      if (std::exchange(committed_, committed_ + count) == 0) news_.notify_all();
      room_.notify_all();
    }
    turn_taken_ = false;
    if (tick_wanted_) news_.notify_all();
  }

  std::size_t tick(Lock& lock) {
    tick_wanted_ = true;
    news_.wait(lock, [&] { return !turn_taken_; });
    const std::size_t done = committed_;
    if (job_.tick && done <= end_) {
      lock.unlock();
      job_.tick(done);
      lock.lock();
    }
    tick_wanted_ = false;
    commit_waiting(lock);
    return done;
  }

  const PoolJob& job_;
  const std::size_t workers_;
  const std::size_t lead_;  // How far the work may run ahead of the commits.
  std::stop_source stop_;

  std::mutex mutex_;
  std::condition_variable room_;  // Wakes workers.
  std::condition_variable news_;  // Wakes the caller.
  std::size_t next_ = 0;
  std::size_t end_;  // Falls to the first sample that failed, or to 0 on a stop.
  std::size_t committed_ = 0;
  std::size_t exited_ = 0;
  std::map<std::size_t, std::pair<std::size_t, PoolJob::Commit>> waiting_;  // With their samples.
  bool turn_taken_ = false;
  bool tick_wanted_ = false;
  std::exception_ptr error_;

  std::vector<std::jthread> threads_;  // Last, so that they are joined first.
};

}  // namespace

void run_pool(const PoolJob& job) { WorkerPool(job).run(); }

int choose_threads(int requested, std::size_t samples, std::uint64_t bytes_per_thread) {
  std::uint64_t threads = std::max(requested, 0);
  if (threads == 0) {
    const std::uint64_t affordable =
        os::available_memory() / 5 * 4 / std::max<std::uint64_t>(bytes_per_thread, 1);
    threads = std::min<std::uint64_t>(os::usable_cores(), affordable);
  }
  return static_cast<int>(std::max<std::uint64_t>(std::min<std::uint64_t>(threads, samples), 1));
}

}  // namespace litelens
