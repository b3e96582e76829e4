#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

namespace litelens {

// How far any run over a dataset has come.
struct RunProgress {
  int pass = 1;
  int passes = 1;
  std::uint64_t done = 0;  // Samples, over all passes.
  std::uint64_t total = 0;
  int threads = 1;
  double seconds_left = -1;  // Negative until it is known.
};

struct RunListener {
  std::stop_token stop;

  // Called on the thread that started the run, about 15 times a second.
  std::function<void(const RunProgress&)> on_progress;
};

}  // namespace litelens
