#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>  // fmt::join is here from fmt 11 on.

#include <stdexcept>
#include <utility>

namespace litelens {

// A failure to show to the user. Its text names the file, the cause and the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Thrown out of long work when the user cancels it. Not an Error, so nothing reports it as one.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

[[noreturn]] void throw_error(fmt::string_view format, fmt::format_args args);

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
#if FMT_VERSION >= 100000
  throw_error(format.get(), fmt::make_format_args(args...));
#else
  throw_error(format, fmt::make_format_args(args...));
#endif
}

// The arguments are evaluated even when the condition holds, so keep them cheap.
template <typename... Args>
void require(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) [[unlikely]] {
    fail(format, std::forward<Args>(args)...);
  }
}

}  // namespace litelens
