#pragma once

#include <filesystem>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/os/os.h"

namespace litelens {

// Fills a folder that is new, or holds only hidden files. What is written stays hidden until
// commit(). Whatever a killed process left there is cleared away; a living one keeps the folder.
class AtomicFolder {
 public:
  explicit AtomicFolder(std::filesystem::path target);
  ~AtomicFolder();
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;

  // `name` is relative, and may have subfolders.
  void write(const std::filesystem::path& name, Bytes content) const;

  void commit() const;

 private:
  void take_over();
  void undo_unfinished_commit() const;
  void clean_up() noexcept;

  std::filesystem::path target_;
  std::optional<os::File> lock_;
  bool created_ = false;
  bool staging_ = false;
};

}  // namespace litelens
