#pragma once

#include <filesystem>
#include <string>

#include "core/base/bytes.h"

namespace litelens {

// Writes a zip of stored, undated entries, one after another.
class ZipWriter {
 public:
  // Writes by name, to `file`. Messages speak of `output`, which it is to become.
  ZipWriter(const std::filesystem::path& file, std::filesystem::path output);
  ~ZipWriter();
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;

  // Ends the entry before it. `most_bytes` decides whether it needs zip64.
  void begin_entry(const std::string& name, std::uint64_t most_bytes);
  void write(Bytes piece);
  void finish();

 private:
  void check(bool succeeded) const;

  std::filesystem::path output_;
  void* zip_;
};

}  // namespace litelens
