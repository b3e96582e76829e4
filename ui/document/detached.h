#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace litelens::ui {

// Runs `work` on a thread that nobody joins. The thread waits until it is detached: if it ended
// first, MinGW's winpthreads would hand its record to the next thread and then wipe it, and that
// thread would crash or never run.
template <typename Work>
void run_detached(Work work) {
  const auto gate = std::make_shared<std::mutex>();
  const std::scoped_lock until_detached(*gate);
  std::thread([gate, work = std::move(work)]() mutable {
    gate->lock();
    gate->unlock();
    work();
  }).detach();
}

}  // namespace litelens::ui
