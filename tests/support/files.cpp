#include "tests/support/files.h"

#include <fstream>
#include <random>
#include <sstream>

// Leaks inside libraries: HDF5 1.10's when a write fails, and libsndfile's on a damaged Ogg file.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer looks for this name.
extern "C" const char* __lsan_default_suppressions() { return "leak:^H5\nleak:vorbis_info_init\n"; }

namespace litelens::test {

TestPath source_path(const std::string& relative) {
  return std::filesystem::path(SOURCE_DIR) / relative;
}

TestPath program_path(const std::string& name) { return std::filesystem::path(PROGRAM_DIR) / name; }

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  require(file.good(), "{}: cannot be read", path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

TempDir::TempDir() {
  std::random_device random;
  do {
    path_ = std::filesystem::temp_directory_path() / fmt::format("litelens-test-{:08x}", random());
  } while (!std::filesystem::create_directory(path_));
  // Qt asks this of its runtime folder.
  std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

TestPath TempDir::write(const std::string& name, std::string_view content) const {
  TestPath path = path_ / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

}  // namespace litelens::test
