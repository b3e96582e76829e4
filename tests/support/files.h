#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "tests/support/system.h"

namespace litelens::test {

// A path in the repository, such as "resources/sample/shapes_f32.tflite".
TestPath source_path(const std::string& relative);

// A built program, such as "litelens-cli".
TestPath program_path(const std::string& name);

std::string read_file(const std::filesystem::path& path);

// A fresh folder, removed with its content.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const TestPath& path() const { return path_; }
  TestPath operator/(const std::string& name) const { return path_ / name; }

  // Creates the folders on the way.
  TestPath write(const std::string& name, std::string_view content) const;

 private:
  TestPath path_;
};

// The message of the Error that `action` throws, or "no error".
template <typename Action>
std::string error_of(Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace litelens::test
