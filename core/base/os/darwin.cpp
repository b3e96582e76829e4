#include <fcntl.h>
#include <mach-o/dyld.h>
#include <sys/event.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <string>
#include <thread>

#include "core/base/os/os.h"
#include "core/base/os/posix.h"

namespace litelens::os {
namespace {

template <typename Number>
std::optional<Number> kernel_value(const char* name) {
  Number value = 0;
  std::size_t size = sizeof value;
  if (sysctlbyname(name, &value, &size, nullptr, 0) != 0) return std::nullopt;
  return value;
}

}  // namespace

int usable_cores() { return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1); }

// macOS keeps few pages free, and compresses idle ones before it swaps. This level is the
// percentage that it can hand out, as memory_pressure(1) prints it.
std::uint64_t available_memory() {
  const auto installed = kernel_value<std::uint64_t>("hw.memsize");
  if (!installed) return std::numeric_limits<std::uint64_t>::max();
  return *installed / 100 * kernel_value<std::uint32_t>("kern.memorystatus_level").value_or(100);
}

std::filesystem::path executable_path() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  // It may be a link into the bundle, from a folder on the PATH.
  std::error_code error;
  return std::filesystem::canonical(path.c_str(), error);
}

void reserve_standard_streams() {
  // open() takes the lowest free number. Each is opened the wrong way round, so using it fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) >= 0) continue;
    or_throw(open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY));
  }
}

// macOS cannot name a file that has lost its name, so every draft is a held file.
std::optional<File> File::create_nameless(const std::filesystem::path& /*folder*/) {
  return std::nullopt;
}

bool File::take_name(const std::filesystem::path& /*path*/) const { throw_errno(ENOTSUP); }

void File::sync() const {
  // fsync() leaves the content in the drive's cache, but it is all that some shares offer.
  if (fcntl(handle_, F_FULLFSYNC) != 0) or_throw(fsync(handle_));
}

timespec time_modified(const struct stat& status) { return status.st_mtimespec; }

void wait_for_further_signal(const sigset_t& signals, const timespec& patience) {
  const int queue = kqueue();
  struct kevent event{};
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&signals, signal) != 1) continue;
    EV_SET(&event, signal, EVFILT_SIGNAL, EV_ADD, 0, 0, nullptr);
    kevent(queue, &event, 1, nullptr, 0, nullptr);
  }
  kevent(queue, nullptr, 0, &event, 1, &patience);
  close(queue);
}

}  // namespace litelens::os
