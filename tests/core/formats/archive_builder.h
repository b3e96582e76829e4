#pragma once

#include <string>
#include <vector>

// Writes containers byte by byte, including ones that no ordinary tool would.
namespace litelens::test {

struct ZipEntry {
  std::string name;
  std::string content;
  bool deflated = false;
  int misalignment = 0;  // Of the data, from a 4-byte boundary.
};

// With `absolute`, offsets count from the start of `prefix`, else from the zip's own start.
std::string zip_of(const std::vector<ZipEntry>& entries, const std::string& prefix = "",
                   bool absolute = true);

// One stored entry whose sizes and offset are all in zip64 fields.
std::string zip64_of(const std::string& content);

std::string gzip_of(const std::string& content);
std::string tar_of(const std::string& name, const std::string& content);
std::string c_array_of(const std::string& name, const std::string& content);

// `sections` are a JSON object's fields, without the offsets, and the content.
std::string litertlm_of(const std::vector<std::pair<std::string, std::string>>& sections);

// A model whose one constant holds `marker`.
std::string marked_model(float marker);

// One file for each way in which a model ships.
std::vector<std::string> every_packaging(const std::string& model);

// TFLite Metadata for a sound input, an image input, and an output with the labels "l.txt".
std::string ports_metadata();

// A debug_metadata entry for two operators, of which the second has circular locations.
std::string debug_locations();

template <typename T>
std::string little_endian(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace litelens::test
