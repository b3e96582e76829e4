#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <string>
#include <thread>

#include "core/base/os/cgroups.h"
#include "core/base/os/os.h"
#include "core/base/os/posix.h"

namespace litelens::os {
namespace {

const Cgroups& own_cgroups() {
  static const Cgroups groups("/");
  return groups;
}

std::string path_of_descriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace

int usable_cores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return own_cgroups().cores_within_quota(std::max(cores, 1));
}

std::uint64_t available_memory() {
  std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
  if (const auto kib = number_in("/proc/meminfo", "MemAvailable:")) bytes = *kib * 1024;
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const std::uint64_t used = number_in("/proc/self/status", "VmSize:").value_or(0) * 1024;
    bytes = std::min<std::uint64_t>(bytes, used < limit.rlim_cur ? limit.rlim_cur - used : 0);
  }
  return own_cgroups().memory_within_limit(bytes);
}

std::filesystem::path executable_path() {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error);
}

void reserve_standard_streams() {
  // open() takes the lowest free number. An O_PATH descriptor can be neither read nor written.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) or_throw(open("/", O_PATH));
  }
}

std::optional<File> File::create_nameless(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor < 0) return std::nullopt;
  File file(descriptor);
  if (access(path_of_descriptor(descriptor).c_str(), F_OK) != 0) return std::nullopt;
  try_to_hold(descriptor);
  return file;
}

bool File::take_name(const std::filesystem::path& path) const {
  if (!remove_if_abandoned(path)) return false;
  const int result = linkat(AT_FDCWD, path_of_descriptor(handle_).c_str(), AT_FDCWD, path.c_str(),
                            AT_SYMLINK_FOLLOW);
  if (result != 0 && errno != EEXIST) throw_errno();
  return result == 0;
}

void File::sync() const { or_throw(fsync(handle_)); }

timespec time_modified(const struct stat& status) { return status.st_mtim; }

void wait_for_further_signal(const sigset_t& signals, const timespec& patience) {
  const timespec at_once{};
  while (sigtimedwait(&signals, nullptr, &at_once) > 0) {
  }
  sigtimedwait(&signals, nullptr, &patience);
}

}  // namespace litelens::os
