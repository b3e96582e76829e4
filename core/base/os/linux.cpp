#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <limits>
#include <mutex>
#include <string>
#include <thread>

#include "core/base/number.h"
#include "core/base/os/cgroups.h"
#include "core/base/os/os.h"

namespace litelens::os {
namespace {

[[noreturn]] void throw_errno(int code = errno) {
  throw std::system_error(code, std::generic_category());
}

int or_throw(int result) {
  if (result < 0) throw_errno();
  return result;
}

const Cgroups& own_cgroups() {
  static const Cgroups groups("/");
  return groups;
}

// Opening such a name afresh would lose the stream's position, and that it is being appended to.
std::optional<int> descriptor_named(const std::filesystem::path& path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return std::nullopt;
  return number_from<int>(path.filename().string());
}

std::string path_of_descriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

bool is_named(int descriptor, const std::filesystem::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

// The kernel drops this lock however the process ends. It covers a byte that no file reaches,
// because on a Windows share a lock also bars our own libraries from writing.
bool try_to_hold(int descriptor) {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  lock.l_start = off_t{1} << 62;
  lock.l_len = 1;
  return fcntl(descriptor, F_OFD_SETLK, &lock) == 0;
}

// The live mappings, in a form that a signal handler may read.
struct GuardedRange {
  std::atomic<const std::byte*> begin{nullptr};
  std::atomic<std::size_t> size{0};
  std::atomic<bool> faulted{false};
};
std::array<GuardedRange, 4096> guarded_ranges;
struct sigaction earlier_bus_handler;
std::size_t page_size = 0;

void on_bus_error(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  for (GuardedRange& range : guarded_ranges) {
    const std::byte* begin = range.begin.load();
    const std::size_t size = range.size.load();
    const std::size_t offset = address - reinterpret_cast<std::uintptr_t>(begin);
    if (begin == nullptr || offset >= size) continue;
    const std::size_t page = offset - offset % page_size;
    range.faulted = true;
    if (mmap(const_cast<std::byte*>(begin + page), size - page, PROT_READ,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) != MAP_FAILED) {
      return;
    }
  }
  // Not ours: the instruction faults again, into the earlier handler.
  sigaction(SIGBUS, &earlier_bus_handler, nullptr);
}

bool guard(Bytes bytes) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    page_size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    struct sigaction action{};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &earlier_bus_handler);
  });
  for (GuardedRange& range : guarded_ranges) {
    const std::byte* unused = nullptr;
    if (range.begin.compare_exchange_strong(unused, bytes.data())) {
      range.faulted = false;
      range.size = bytes.size();
      return true;
    }
  }
  return false;
}

GuardedRange* guard_of(Bytes bytes) {
  for (GuardedRange& range : guarded_ranges) {
    if (!bytes.empty() && range.begin == bytes.data()) return &range;
  }
  return nullptr;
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

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) == 1; }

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

float log_gamma(float x) {
  int sign = 0;
  return lgammaf_r(x, &sign);
}

bool is_out_of_space(const std::error_code& error) {
  return error.value() == ENOSPC || error.value() == EDQUOT || error.value() == EFBIG;
}

File File::open_to_read(const std::filesystem::path& path) {
  return File(or_throw(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)));
}

std::optional<File> File::open_stream(const std::filesystem::path& path) {
  if (const auto given = descriptor_named(path)) {
    // What we opened ourselves, such as another output, is closed on exec; what we were given is
    // not.
    if ((or_throw(fcntl(*given, F_GETFD)) & FD_CLOEXEC) != 0) throw_errno(EBADF);
    if ((fcntl(*given, F_GETFL) & O_ACCMODE) == O_RDONLY) throw_errno(EBADF);
    return File(or_throw(fcntl(*given, F_DUPFD_CLOEXEC, 0)));
  }
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode)) return std::nullopt;
  return File(or_throw(open(path.c_str(), O_WRONLY | O_CLOEXEC)));
}

std::optional<File> File::create_held(const std::filesystem::path& path) {
  if (!remove_if_abandoned(path)) return std::nullopt;
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0 && errno == EEXIST) return std::nullopt;
  File file(or_throw(descriptor));
  // Until it is held, another process may take it for abandoned. A disk without locks will do.
  const bool taken = !try_to_hold(descriptor) && (errno == EAGAIN || errno == EACCES);
  if (taken || !file.has_name(path)) return std::nullopt;
  return file;
}

std::optional<File> File::create_nameless(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor < 0) return std::nullopt;
  File file(descriptor);
  if (access(path_of_descriptor(descriptor).c_str(), F_OK) != 0) return std::nullopt;
  try_to_hold(descriptor);
  return file;
}

File::~File() {
  if (handle_ != kClosed) close(handle_);
}

bool File::take_name(const std::filesystem::path& path) const {
  if (!remove_if_abandoned(path)) return false;
  const int result = linkat(AT_FDCWD, path_of_descriptor(handle_).c_str(), AT_FDCWD, path.c_str(),
                            AT_SYMLINK_FOLLOW);
  if (result != 0 && errno != EEXIST) throw_errno();
  return result == 0;
}

bool File::has_name(const std::filesystem::path& path) const { return is_named(handle_, path); }

File::Status File::status() const {
  struct stat status{};
  or_throw(fstat(handle_, &status));
  return {S_ISREG(status.st_mode), S_ISDIR(status.st_mode),
          static_cast<std::uint64_t>(status.st_size),
          status.st_mtim.tv_sec % 4'000'000'000 * 1'000'000'000 + status.st_mtim.tv_nsec};
}

void File::write(Bytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(handle_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // Some launchers hand over a pipe that does not wait.
      pollfd wanted{.fd = static_cast<int>(handle_), .events = POLLOUT};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      throw_errno();
    }
  }
}

void File::prepare_to_replace(const std::filesystem::path& path) const {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT) throw_errno();
    return;
  }
  or_throw(access(path.c_str(), W_OK));
  fchmod(handle_, status.st_mode & 0777);
}

void File::sync() const { or_throw(fsync(handle_)); }

Bytes File::map(std::size_t size) const {
  if (size == 0) return {};
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, handle_, 0);
  if (address == MAP_FAILED) throw_errno();
  const Bytes mapping(static_cast<const std::byte*>(address), size);
  if (!guard(mapping)) {
    munmap(address, size);
    throw_errno(EMFILE);
  }
  return mapping;
}

bool remove_if_abandoned(const std::filesystem::path& path) {
  if (struct stat status{}; lstat(path.c_str(), &status) != 0) return true;
  const int descriptor = open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return errno == ENOENT;
  const bool removed =
      try_to_hold(descriptor) && is_named(descriptor, path) && unlink(path.c_str()) == 0;
  close(descriptor);
  return removed;
}

void unmap(Bytes mapping) {
  if (GuardedRange* range = guard_of(mapping)) {
    range->size = 0;
    range->begin = nullptr;
    munmap(const_cast<std::byte*>(mapping.data()), mapping.size());
  }
}

bool has_lost_pages(Bytes mapping) {
  const GuardedRange* range = guard_of(mapping);
  return range != nullptr && range->faulted;
}

void drop_pages(Bytes part) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(part.data()) % page_size;
  madvise(const_cast<std::byte*>(part.data() - lead), part.size() + lead, MADV_DONTNEED);
}

}  // namespace litelens::os
