#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/os/os.h"

namespace litelens {

// Writes beside the target and renames on commit(), so that a failure or Ctrl-C leaves an earlier
// file whole. The constructor fails at once where the target cannot be written. A target that is
// a device or a pipe, such as /dev/stdout, is written directly.
//
// Where the disk allows, the draft has no name, so a killed process leaves nothing. A named draft
// that is left is hidden, and goes when the same target is next written.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path target);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(Bytes bytes);
  void write(std::string_view text) { write(bytes_of(text)); }

  // For a library that writes by name, in place of write().
  const std::filesystem::path& temporary_path();

  // Bytes left on the target's disk, if it is on one that tells.
  std::optional<std::uint64_t> free_space() const;

  void commit();

 private:
  void open_draft();
  void name_draft();
  void discard_draft() noexcept;
  void write_through(Bytes bytes);

  std::filesystem::path target_;
  std::filesystem::path draft_;  // Empty while it has no name.
  std::optional<os::File> file_;
  std::string pending_;
  bool direct_ = false;
};

// Says that `target` cannot be written, why, and what to do.
[[noreturn]] void fail_to_write(const std::filesystem::path& target, const std::error_code& error);

void write_file(const std::filesystem::path& target, std::string_view content);

// Fails if `output` is the same file as `input`, under any name. `role` reads as "the model".
void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input,
                         std::string_view role);

}  // namespace litelens
