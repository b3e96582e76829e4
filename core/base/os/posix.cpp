// What Linux and macOS do alike.
#include "core/base/os/posix.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <mutex>
#include <thread>

#include "core/base/number.h"
#include "core/base/os/console.h"
#include "core/base/os/os.h"

namespace litelens::os {
namespace {

// Opening such a name afresh would lose the stream's position, and that it is being appended to.
std::optional<int> descriptor_named(const std::filesystem::path& path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return std::nullopt;
  return number_from<int>(path.filename().string());
}

bool is_named(int descriptor, const std::filesystem::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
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

void throw_errno(int code) { throw std::system_error(code, std::generic_category()); }

int or_throw(int result) {
  if (result < 0) throw_errno();
  return result;
}

// The lock covers a byte that no file reaches, because on a Windows share a lock also bars our own
// libraries from writing.
bool try_to_hold(int descriptor) {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  lock.l_start = off_t{1} << 62;
  lock.l_len = 1;
  return fcntl(descriptor, F_OFD_SETLK, &lock) == 0;
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) == 1; }

void leave_console() {}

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
      // Work that is stuck, say on a full pipe, must not outlive the request for long.
      wait_for_further_signal(signals, {.tv_sec = 5, .tv_nsec = 0});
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

File::~File() {
  if (handle_ != kClosed) close(handle_);
}

bool File::has_name(const std::filesystem::path& path) const { return is_named(handle_, path); }

File::Status File::status() const {
  struct stat status{};
  or_throw(fstat(handle_, &status));
  const timespec modified = time_modified(status);
  return {S_ISREG(status.st_mode), S_ISDIR(status.st_mode),
          static_cast<std::uint64_t>(status.st_size),
          modified.tv_sec % 4'000'000'000 * 1'000'000'000 + modified.tv_nsec};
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
