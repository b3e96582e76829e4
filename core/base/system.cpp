#include "core/base/system.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <thread>

namespace litelens {
namespace {

// The number at the start of a file, or the one after the word `key`.
std::optional<std::uint64_t> number_in(const char* path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

std::uint64_t remaining(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

}  // namespace

int usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return std::max(1, CPU_COUNT(&allowed));
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

std::uint64_t available_memory() {
  std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
  if (const auto kib = number_in("/proc/meminfo", "MemAvailable:")) bytes = *kib * 1024;
  if (const auto limit = number_in("/sys/fs/cgroup/memory.max")) {
    const auto used = number_in("/sys/fs/cgroup/memory.stat", "anon");
    bytes = std::min(bytes, remaining(*limit, used.value_or(0)));
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const auto kib = number_in("/proc/self/status", "VmSize:");
    bytes = std::min(bytes, remaining(limit.rlim_cur, kib.value_or(0) * 1024));
  }
  return bytes;
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) == 1; }

std::filesystem::path executable_path() {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error);
}

std::stop_token stop_on_interrupt() {
  static const std::stop_token token = [] {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    // Under nohup a closed terminal is ignored, and must stay so.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
      std::signal(SIGHUP, SIG_DFL);
      sigaddset(&signals, SIGHUP);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    // A thread waits for the signals because a handler may not call request_stop().
    std::stop_source source;
    std::thread([source, signals]() mutable {
      int signal = 0;
      sigwait(&signals, &signal);
      source.request_stop();
      // timeout(1) sends its signal twice, which is no second request.
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      const timespec at_once{};
      while (sigtimedwait(&signals, nullptr, &at_once) > 0) {
      }
      // Work that is stuck, say on a full pipe, must not outlive the request for long.
      const timespec patience{.tv_sec = 5, .tv_nsec = 0};
      sigtimedwait(&signals, nullptr, &patience);
      _exit(128 + signal);
    }).detach();
    return source.get_token();
  }();
  return token;
}

}  // namespace litelens
