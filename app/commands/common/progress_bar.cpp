#include "app/commands/common/progress_bar.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/base/os/os.h"

namespace litelens {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

std::string time_left_text(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::ceil(std::min(seconds, 1e9)));
  if (whole >= 3600) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} s", whole);
}

}  // namespace

ProgressBar::ProgressBar() : enabled_(os::is_terminal(stderr)) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs(kEraseLine, stderr);
}

void ProgressBar::show(std::string_view label, std::uint64_t done, std::uint64_t total) {
  const auto now = Clock::now();
  if (!enabled_ || total == 0 || now - last_drawn_ < std::chrono::milliseconds(100)) return;
  last_drawn_ = now;
  drawn_ = true;
  constexpr int kWidth = 30;
  const double share = std::min(static_cast<double>(done) / static_cast<double>(total), 1.0);
  std::string line = fmt::format("{}{} [{:<{}}] {:3}%", kEraseLine, label,
                                 std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth,
                                 static_cast<int>(share * 100));
  if (done > 0) {
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    line += fmt::format(", {} left", time_left_text(elapsed * (1 - share) / share));
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace litelens
