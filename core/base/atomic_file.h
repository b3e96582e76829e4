#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace litelens {

// Writes beside the target and renames on commit(), so that a failure or Ctrl-C leaves an earlier
// file whole. The constructor fails at once where the target cannot be written. A target that is
// a device or a pipe, such as /dev/stdout, is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path target);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(Bytes bytes);
  void write(std::string_view text) { write(bytes_of(text)); }

  // For a library that writes by name, in place of write().
  const std::filesystem::path& temporary_path() const { return temporary_; }

  void commit();

 private:
  void flush();
  void write_through(Bytes bytes);
  [[noreturn]] void fail_with_errno() const;

  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::string pending_;
  int descriptor_ = -1;
  bool direct_ = false;
};

void write_file(const std::filesystem::path& target, std::string_view content);

// Fails if `output` is the same file as `input`, under any name. `role` reads as "the model".
void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input,
                         std::string_view role);

}  // namespace litelens
