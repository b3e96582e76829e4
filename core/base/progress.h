#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "core/base/error.h"

namespace litelens {

// Handed to long work, which calls step() often. The default neither reports nor stops.
struct Progress {
  std::stop_token stop;
  std::function<void(std::uint64_t done, std::uint64_t total)> report;

  void check() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  void step(std::uint64_t done, std::uint64_t total) const {
    check();
    if (report) report(done, total);
  }
};

}  // namespace litelens
