#include "core/base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <system_error>

#include "core/base/error.h"

namespace litelens {
namespace {

constexpr std::size_t kPendingLimit = 1 << 18;

const char* write_advice(int code) {
  switch (code) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "Free some space, or choose another place.";
    case ENOENT:
    case ENOTDIR:
      return "Create its folder first, or choose another place.";
    case EISDIR:
      return "Give a file name.";
    default:
      return "Choose another place.";
  }
}

// The descriptor behind /dev/stdout or /dev/stderr, which may be a file that is being appended to.
int standard_stream_named(const std::filesystem::path& path) {
  return path == "/dev/stdout" ? STDOUT_FILENO : path == "/dev/stderr" ? STDERR_FILENO : -1;
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path target) : target_(std::move(target)) {
  struct stat status{};
  const bool exists = stat(target_.c_str(), &status) == 0;
  const int stream = standard_stream_named(target_);
  direct_ = stream >= 0 || (exists && !S_ISREG(status.st_mode));
  if (direct_) {
    temporary_ = target_;
    descriptor_ = stream >= 0 ? dup(stream) : open(target_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_with_errno();
    return;
  }
  require(target_.has_filename(), "\"{}\" cannot be written: give a file name.", target_.string());
  if (exists && access(target_.c_str(), W_OK) != 0) fail_with_errno();
  if (std::error_code error; exists && std::filesystem::is_symlink(target_, error)) {
    if (auto real = std::filesystem::canonical(target_, error); !error) target_ = real;
  }
  static std::atomic<unsigned> serial{0};
  do {
    temporary_ = target_.parent_path() / fmt::format(".litelens-{}-{}.tmp", getpid(), serial++);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) fail_with_errno();
  if (exists) fchmod(descriptor_, status.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ < 0) return;
  close(descriptor_);
  if (!direct_) unlink(temporary_.c_str());
}

void AtomicFile::write(Bytes bytes) {
  if (pending_.size() + bytes.size() > kPendingLimit) flush();
  if (bytes.size() > kPendingLimit) {
    write_through(bytes);
  } else {
    pending_ += as_text(bytes);
  }
}

void AtomicFile::commit() {
  flush();
  if (!direct_ && (fsync(descriptor_) != 0 || rename(temporary_.c_str(), target_.c_str()) != 0)) {
    fail_with_errno();
  }
  close(std::exchange(descriptor_, -1));
}

void AtomicFile::flush() {
  write_through(bytes_of(pending_));
  pending_.clear();
}

void AtomicFile::write_through(Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      fail_with_errno();
    }
  }
}

void AtomicFile::fail_with_errno() const {
  const int code = errno;
  fail("{}: cannot be written: {}. {}", target_.string(), std::generic_category().message(code),
       write_advice(code));
}

void write_file(const std::filesystem::path& target, std::string_view content) {
  AtomicFile file(target);
  file.write(content);
  file.commit();
}

void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input,
                         std::string_view role) {
  std::error_code missing;
  if (std::filesystem::equivalent(output, input, missing)) {
    fail("{}: writing here would overwrite {}. Choose another name.", output.string(), role);
  }
}

}  // namespace litelens
