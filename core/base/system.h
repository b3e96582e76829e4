#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <stop_token>

// What the operating system knows. Its calls live here, in mapped_file.cpp and atomic_file.cpp.
namespace litelens {

// The cores this process may use.
int usable_cores();

// Bytes that can be allocated without swapping, within any cgroup or ulimit.
std::uint64_t available_memory();

bool is_terminal(std::FILE* stream);

std::filesystem::path executable_path();

// From the first call on, Ctrl-C and SIGTERM request a stop on this token, and a second one ends
// the process. A closed pipe or a file size limit becomes a failed write instead of a signal.
// Call it before starting any thread.
std::stop_token stop_on_interrupt();

}  // namespace litelens
