#include <gmock/gmock.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "core/run/worker_pool.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;
using std::chrono::microseconds;
using std::chrono::milliseconds;

TEST(WorkerPool, CommitsComeInOrderAndNeverDuringATick) {
  std::vector<std::size_t> order;
  std::vector<std::size_t> ticks;
  std::atomic<std::size_t> committed = 0;
  const auto caller = std::this_thread::get_id();
  run_pool({.samples = 500,
            .threads = 6,
            .work = [&](int, std::size_t sample, std::size_t,
                        const std::stop_token&) -> PoolJob::Commit {
              EXPECT_LE(sample, committed + 24) << "memory would grow with the dataset";
              std::this_thread::sleep_for(microseconds(sample % 97 == 0 ? 3000 : sample % 5 * 20));
              return [&, sample] {
                order.push_back(sample);
                ++committed;
              };
            },
            .tick =
                [&](std::size_t done) {
                  EXPECT_EQ(std::this_thread::get_id(), caller);
                  std::this_thread::sleep_for(microseconds(200));
                  EXPECT_EQ(order.size(), done);
                  ticks.push_back(done);
                },
            .interval = milliseconds(1)});
  std::vector<std::size_t> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(order, expected);
  EXPECT_EQ(ticks.back(), 500U);
}

TEST(WorkerPool, ReportsTheFirstSampleThatFails) {
  const auto work = [](int, std::size_t sample, std::size_t,
                       const std::stop_token&) -> PoolJob::Commit {
    if (sample == 10) std::this_thread::sleep_for(milliseconds(20));
    require(sample < 10, "sample {}", sample);
    return nullptr;
  };
  EXPECT_EQ(error_of([&] { run_pool({.samples = 100, .threads = 4, .work = work}); }), "sample 10");
}

TEST(WorkerPool, ErrorInACommitOrATickEndsTheRun) {
  PoolJob job{
      .samples = SIZE_MAX / 2,
      .threads = 4,
      .work = [](int, std::size_t sample, std::size_t, const std::stop_token&) -> PoolJob::Commit {
        return [sample] { require(sample != 7, "commit"); };
      }};
  EXPECT_EQ(error_of([&] { run_pool(job); }), "commit");
  job.work = [](int, std::size_t, std::size_t, const std::stop_token&) { return nullptr; };
  job.tick = [](std::size_t) { fail("tick"); };
  EXPECT_EQ(error_of([&] { run_pool(job); }), "tick");
}

TEST(WorkerPool, StopReachesWorkInProgress) {
  std::stop_source stop;
  const PoolJob job{
      .samples = 100,
      .threads = 4,
      .stop = stop.get_token(),
      .work = [](int, std::size_t, std::size_t, const std::stop_token& token) -> PoolJob::Commit {
        while (!token.stop_requested()) std::this_thread::sleep_for(microseconds(100));
        throw Cancelled();
      },
      .tick = [&](std::size_t) { stop.request_stop(); },
      .interval = milliseconds(2)};
  EXPECT_THROW(run_pool(job), Cancelled);
  EXPECT_THROW(run_pool(job), Cancelled) << "stopped before it began";
}

TEST(WorkerPool, DefaultThreadCountRespectsMemoryAndSamples) {
  EXPECT_EQ(choose_threads(0, 100, std::uint64_t{1} << 60), 1);
  EXPECT_EQ(choose_threads(8, 3, 1), 3);
  EXPECT_EQ(choose_threads(8, 100, std::uint64_t{1} << 60), 8);
}

}  // namespace
}  // namespace litelens::test
