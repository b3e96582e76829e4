#include "core/base/mapped_file.h"

#include <gmock/gmock.h>

#include "core/base/atomic_file.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

#ifdef _WIN32

TEST(MappedFile, OrdinaryFileIsCopiedSoThatItCanBeRewritten) {
  const TempDir folder;
  const MappedFile file(folder.write("model", "old"));
  EXPECT_EQ(read_file(folder.write("model", "newer")), "newer");
  EXPECT_EQ(as_text(file.bytes()), "old");
  EXPECT_FALSE(file.was_modified());
}

TEST(MappedFile, LargeFileIsMappedAndCannotBeCutShort) {
  const TempDir folder;
  const auto path = folder.write("model", "start");
  std::filesystem::resize_file(path, 600 << 20);
  const MappedFile file(path);
  EXPECT_THROW(std::filesystem::resize_file(path, 0), std::filesystem::filesystem_error);
  file.release(file.bytes());
  EXPECT_EQ(as_text(file.bytes().first(5)), "start");
  EXPECT_EQ(file.bytes().size(), 600U << 20);
}

#else

TEST(MappedFile, FileCutShortReadsAsZerosAndSaysSo) {
  const TempDir folder;
  const auto path = folder.write("model", std::string(1 << 20, 'x'));
  const MappedFile file(path);
  EXPECT_FALSE(file.was_modified());
  std::filesystem::resize_file(path, 10);
  EXPECT_EQ(file.bytes().back(), std::byte{0});
  EXPECT_TRUE(file.was_modified());
}

#endif

TEST(MappedFile, FileReplacedByRenameStaysIntact) {
  const TempDir folder;
  const MappedFile file(folder.write("model", "old"));
  write_file(folder / "model", "newer");
  EXPECT_EQ(as_text(file.bytes()), "old");
  EXPECT_FALSE(file.was_modified());
}

TEST(MappedFile, MissingFileAndFolderAreNamed) {
  const TempDir folder;
  EXPECT_THAT(error_of([&] { SharedBytes::map(folder / "gone.tflite"); }),
              AllOf(HasSubstr("gone.tflite"), HasSubstr("Check the path")));
  EXPECT_THAT(error_of([&] { SharedBytes::map(folder.path()); }), HasSubstr("is a folder"));
}

}  // namespace
}  // namespace litelens::test
