#include "core/base/atomic_file.h"

#include <functional>

#include "core/base/error.h"

namespace litelens {
namespace {

constexpr std::size_t kPendingLimit = 1 << 18;
constexpr int kMostLinks = 40;
constexpr int kMostDrafts = 100;

const char* write_advice(const std::error_code& error) {
  if (os::is_out_of_space(error)) return "Free some space, or choose another place.";
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
    return "Create its folder first, or choose another place.";
  }
  if (error == std::errc::is_a_directory) return "Give a file name.";
  if (error == std::errc::filename_too_long) return "Choose a shorter name.";
  if (error == std::errc::bad_file_descriptor) return "That stream is closed; give a file name.";
  if (error == std::errc::device_or_resource_busy) return "Close the program that has it open.";
  return "Choose another place.";
}

// A link is written through, also when the file that it leads to does not exist yet.
std::filesystem::path behind_links(std::filesystem::path path) {
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && std::filesystem::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

// The same for the same target, so that the next run finds it without listing the folder.
std::filesystem::path draft_name(const std::filesystem::path& target, int number) {
  const std::size_t hash = std::hash<std::string>()(target.filename().string());
  return target.parent_path() / fmt::format(".litelens-{:x}-{}.tmp", hash, number);
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path target) : target_(std::move(target)) {
  try {
    file_ = os::File::open_stream(target_);
    direct_ = file_.has_value();
    if (!direct_) open_draft();
  } catch (const std::system_error& error) {
    discard_draft();
    fail_to_write(target_, error.code());
  }
}

AtomicFile::~AtomicFile() { discard_draft(); }

void AtomicFile::open_draft() {
  require(target_.has_filename(), "\"{}\" cannot be written: give a file name.", target_.string());
  target_ = behind_links(target_);
  file_ = os::File::create_nameless(folder_of(target_));
  if (!file_) name_draft();
  file_->prepare_to_replace(target_);
}

// Higher numbers are for runs that write the same target at the same time.
void AtomicFile::name_draft() {
  for (int number = 0; draft_.empty(); ++number) {
    if (number == kMostDrafts) throw std::system_error(make_error_code(std::errc::file_exists));
    std::filesystem::path name = draft_name(target_, number);
    if (file_) {
      if (!file_->take_name(name)) continue;
    } else if (file_ = os::File::create_held(name); !file_) {
      continue;
    }
    draft_ = std::move(name);
  }
}

void AtomicFile::discard_draft() noexcept {
  std::error_code ignored;
  if (file_ && !draft_.empty() && file_->has_name(draft_)) std::filesystem::remove(draft_, ignored);
}

const std::filesystem::path& AtomicFile::temporary_path() try {
  if (direct_) return target_;
  name_draft();
  return draft_;
} catch (const std::system_error& error) {
  fail_to_write(target_, error.code());
}

std::optional<std::uint64_t> AtomicFile::free_space() const {
  std::error_code unknown;
  const auto disk = std::filesystem::space(folder_of(target_), unknown);
  if (direct_ || unknown || disk.capacity == 0) return std::nullopt;
  return disk.available;
}

void AtomicFile::write(Bytes bytes) {
  if (pending_.size() + bytes.size() > kPendingLimit) write_through(bytes_of(pending_));
  if (bytes.size() > kPendingLimit) {
    write_through(bytes);
  } else {
    pending_ += as_text(bytes);
  }
}

void AtomicFile::write_through(Bytes bytes) try {
  file_->write(bytes);
  pending_.clear();
} catch (const std::system_error& error) {
  fail_to_write(target_, error.code());
}

void AtomicFile::commit() try {
  write_through(bytes_of(pending_));
  if (!direct_) {
    file_->sync();
    name_draft();
    // Where computers share a disk but not its locks, another may have taken the name.
    require(file_->has_name(draft_),
            "{}: cannot be written: another program removed the unfinished file. Try again.",
            target_.string());
    std::filesystem::rename(draft_, target_);
  }
  file_.reset();
} catch (const std::system_error& error) {
  fail_to_write(target_, error.code());
}

void fail_to_write(const std::filesystem::path& target, const std::error_code& error) {
  fail("{}: cannot be written: {}. {}", target.string(), error.message(), write_advice(error));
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
