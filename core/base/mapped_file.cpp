#include "core/base/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <system_error>

#include "core/base/error.h"

namespace litelens {
namespace {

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

std::int64_t modified_ns(const struct stat& status) {
  return status.st_mtim.tv_sec % 4'000'000'000 * 1'000'000'000 + status.st_mtim.tv_nsec;
}

std::string open_failure(int code) {
  const char* advice = code == ENOENT   ? " Check the path."
                       : code == EACCES ? " Ask for read permission, or copy the file."
                       : code == ENOMEM ? " Raise the address-space limit (ulimit -v)."
                                        : "";
  return fmt::format("{}.{}", std::generic_category().message(code), advice);
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) : path_(path) {
  const auto give_up = [&](const std::string& cause) {
    if (descriptor_ >= 0) close(descriptor_);
    fail("{}: cannot be read: {}", path.string(), cause);
  };
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) give_up(open_failure(errno));
  if (S_ISDIR(status.st_mode)) give_up("it is a folder. Choose a file inside it.");
  if (!S_ISREG(status.st_mode)) give_up("it is a pipe or a device. Save it as a file first.");
  modified_ns_ = modified_ns(status);
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0) return;
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (address == MAP_FAILED) give_up(open_failure(errno));
  bytes_ = {static_cast<const std::byte*>(address), size};
  if (!guard(bytes_)) {
    munmap(address, size);
    give_up("too many files are open. Close some models.");
  }
}

MappedFile::~MappedFile() {
  if (GuardedRange* range = guard_of(bytes_)) {
    range->size = 0;
    range->begin = nullptr;
    munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
  }
  close(descriptor_);
}

bool MappedFile::was_modified() const {
  const GuardedRange* range = guard_of(bytes_);
  struct stat status{};
  return (range != nullptr && range->faulted) || fstat(descriptor_, &status) != 0 ||
         static_cast<std::size_t>(status.st_size) != bytes_.size() ||
         modified_ns(status) != modified_ns_;
}

void MappedFile::release(Bytes part) const {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(part.data()) -
                             reinterpret_cast<std::uintptr_t>(bytes_.data());
  if (part.empty() || !slice(bytes_, offset, part.size())) return;
  const std::size_t lead = offset % page_size;
  madvise(const_cast<std::byte*>(part.data() - lead), part.size() + lead, MADV_DONTNEED);
}

SharedBytes SharedBytes::map(const std::filesystem::path& path) {
  auto file = std::make_shared<const MappedFile>(path);
  return {file->bytes(), file, nullptr};
}

SharedBytes SharedBytes::own(std::string content) {
  auto memory = std::make_shared<const std::string>(std::move(content));
  return {bytes_of(*memory), nullptr, memory};
}

}  // namespace litelens
