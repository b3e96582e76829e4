#include "core/base/atomic_folder.h"

#include <cerrno>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens {
namespace {

// Inside the target, since its parent may be read-only or on another disk.
constexpr const char* kStagingFolder = ".partial";
constexpr const char* kFolderLock = ".litelens-lock";
// Lists what is being moved up into the target, for as long as that takes.
constexpr const char* kMoveList = ".litelens-moving";

std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    names.push_back(entry.path().filename().string());
  }
  return names;
}

}  // namespace

AtomicFolder::AtomicFolder(std::filesystem::path target) : target_(std::move(target)) {
  try {
    take_over();
  } catch (const std::system_error& error) {
    clean_up();
    fail_to_write(target_, error.code());
  } catch (const Error&) {
    clean_up();
    throw;
  }
}

AtomicFolder::~AtomicFolder() { clean_up(); }

void AtomicFolder::take_over() {
  created_ = std::filesystem::create_directories(target_);
  lock_ = os::File::create_held(target_ / kFolderLock);
  require(lock_.has_value(),
          "{}: another run is writing here. Choose a new folder or, if none is, delete {}.",
          printable(target_.string()), printable((target_ / kFolderLock).string()));
  undo_unfinished_commit();
  for (const std::string& name : names_in(target_)) {
    require(name.starts_with('.'), "{} is not empty; choose a new folder",
            printable(target_.string()));
  }
  staging_ = true;
  std::filesystem::remove_all(target_ / kStagingFolder);
  std::filesystem::create_directory(target_ / kStagingFolder);
}

void AtomicFolder::undo_unfinished_commit() const {
  std::set<std::string> moved;
  {
    std::ifstream list(target_ / kMoveList, std::ios::binary);
    for (std::string name; std::getline(list, name, '/');) moved.insert(name);
  }
  if (moved.empty()) return;
  for (const std::string& name : names_in(target_)) {
    if (moved.contains(name)) std::filesystem::remove_all(target_ / name);
  }
  std::filesystem::remove(target_ / kMoveList);
}

void AtomicFolder::clean_up() noexcept {
  std::error_code ignored;
  if (staging_) {
    try {
      undo_unfinished_commit();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run tries again.
    }
    std::filesystem::remove_all(target_ / kStagingFolder, ignored);
  }
  if (lock_) std::filesystem::remove(target_ / kFolderLock, ignored);
  lock_.reset();
  if (created_) std::filesystem::remove(target_, ignored);  // Fails unless it is empty.
}

void AtomicFolder::write(const std::filesystem::path& name, Bytes content) const {
  const std::filesystem::path path = target_ / kStagingFolder / name;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail_to_write(target_, error);
  std::ofstream file(path, std::ios::binary);
  file << as_text(content);
  file.close();
  if (!file) fail_to_write(target_, {errno != 0 ? errno : EIO, std::generic_category()});
}

void AtomicFolder::commit() const try {
  const std::vector<std::string> names = names_in(target_ / kStagingFolder);
  write_file(target_ / kMoveList, fmt::to_string(fmt::join(names, "/")));
  for (const std::string& name : names) {
    std::filesystem::rename(target_ / kStagingFolder / name, target_ / name);
  }
  std::filesystem::remove(target_ / kMoveList);
} catch (const std::system_error& error) {
  fail_to_write(target_, error.code());
}

}  // namespace litelens
