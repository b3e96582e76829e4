#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <system_error>
#include <utility>

#include "core/base/bytes.h"

// All that LiteLens asks of the operating system beyond the standard library. The file in this
// folder that is named after the system implements it. A failure is a std::system_error, which the
// caller puts into words.
namespace litelens::os {

// The cores that this process may keep busy, within its affinity and any container's CPU quota.
int usable_cores();

// Bytes that can be allocated without swapping, within any container's limit or ulimit.
std::uint64_t available_memory();

bool is_terminal(std::FILE* stream);

std::filesystem::path executable_path();

// Keeps a file from taking the place of a standard stream that is closed, and so from receiving
// what is printed. Using that stream still fails. Call it before opening anything.
void reserve_standard_streams();

// From the first call on, Ctrl-C and SIGTERM request a stop on this token, and a second one ends
// the process. A closed pipe or a file size limit becomes a failed write instead of a signal.
// Call it before starting any thread.
std::stop_token stop_on_interrupt();

// std::lgamma, less the global variable that it writes on some systems.
float log_gamma(float x);

// A full disk, a used-up quota or a limit on the size of files.
bool is_out_of_space(const std::error_code& error);

// An open file, which child programs do not inherit.
class File {
 public:
  struct Status {
    bool is_regular = false;
    bool is_folder = false;
    std::uint64_t size = 0;
    std::int64_t modified = 0;  // Only for comparing.
  };

  // Never waits, not even for a pipe's writer.
  static File open_to_read(const std::filesystem::path& path);

  // What must be written in place: a device, a pipe, or a stream that this process was given.
  // /dev/stdout and /dev/stderr name theirs on every system. Nothing for any other path.
  static std::optional<File> open_stream(const std::filesystem::path& path);

  // A new file, held for as long as it is open. It takes the place of a file whose holder has died.
  // Nothing if a living process holds that name.
  static std::optional<File> create_held(const std::filesystem::path& path);

  // A new held file of which a killed process leaves no trace. Not every disk can make one.
  static std::optional<File> create_nameless(const std::filesystem::path& folder);

  File(File&& other) noexcept : handle_(std::exchange(other.handle_, kClosed)) {}
  File& operator=(File&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~File();

  // Names a nameless file, by the rule of create_held().
  bool take_name(const std::filesystem::path& path) const;
  bool has_name(const std::filesystem::path& path) const;

  Status status() const;
  void write(Bytes bytes) const;

  // Fails if `path` exists and may not be written.
  void prepare_to_replace(const std::filesystem::path& path) const;

  // Waits until the content is on the disk.
  void sync() const;

  // Read-only, until unmap(). If the file is cut short, the lost pages read as zeros.
  Bytes map(std::size_t size) const;

 private:
  static constexpr std::intptr_t kClosed = -1;
  explicit File(std::intptr_t handle) : handle_(handle) {}

  std::intptr_t handle_;
};

// Removes a held file whose holder has died. False if the name is still taken.
bool remove_if_abandoned(const std::filesystem::path& path);

// These take what File::map() returned.
void unmap(Bytes mapping);
bool has_lost_pages(Bytes mapping);

// Takes a part of a mapping out of resident memory. It can still be read.
void drop_pages(Bytes part);

}  // namespace litelens::os
