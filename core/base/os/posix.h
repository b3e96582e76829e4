#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <ctime>

// What posix.cpp and the files for Linux and macOS give each other.
namespace litelens::os {

// In posix.cpp.

[[noreturn]] void throw_errno(int code = errno);
int or_throw(int result);

// Takes a lock that the kernel drops however the process ends.
bool try_to_hold(int descriptor);

// In the system's own file.

timespec time_modified(const struct stat& status);

// For one of these blocked signals. Those that came before the call do not count.
void wait_for_further_signal(const sigset_t& signals, const timespec& patience);

}  // namespace litelens::os
