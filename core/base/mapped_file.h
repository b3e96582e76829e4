#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/base/bytes.h"
#include "core/base/os/os.h"

namespace litelens {

// A file mapped read-only. If another program cuts the file short, the lost pages read as zeros
// rather than crash; was_modified() then says that what was read cannot be trusted.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  Bytes bytes() const { return bytes_; }
  const std::filesystem::path& path() const { return path_; }

  // True once the mapped file was written to. Renaming another file over it leaves it intact.
  bool was_modified() const;

  // Drops a part from resident memory, so that a scan of a huge file stays small. Parts outside
  // this file are ignored.
  void release(Bytes part) const;

 private:
  std::filesystem::path path_;
  os::File file_;
  os::File::Status opened_;
  Bytes bytes_;
};

// Bytes with whatever keeps them alive: a mapped file or a block of memory.
struct SharedBytes {
  Bytes view;
  std::shared_ptr<const MappedFile> file;
  std::shared_ptr<const std::string> memory;

  static SharedBytes map(const std::filesystem::path& path);
  static SharedBytes own(std::string content);

  // `inside` is a part of `view`.
  SharedBytes part(Bytes inside) const { return {inside, file, memory}; }
};

}  // namespace litelens
